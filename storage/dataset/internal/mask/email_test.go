package mask

import "testing"

func TestEmails(t *testing.T) {
	checkMarked(t, Email,
		"Write to ⟦ann.berg+tides@mail.example⟧.",
		"'⟦o'brien@example.com⟧', ⟦ANN@EXAMPLE.CO.UK⟧; ⟦r&d@x.co.za⟧/⟦a@163.com⟧",
		"⟦jörg@müller.de⟧ ⟦коля@пример.рф⟧ ⟦用户@例子.中国⟧ ⟦अजय@डाटा.भारत⟧ ⟦a@xn--e1afmkfd.xn--p1ai⟧",
		"请写信到⟦ann@x.org⟧或访问www.x.org。", "メールは⟦ann@x.jp⟧まで", "⟦ann@x.kr⟧로", "⟦ann@x.org⟧.请联系",
		`Ann \<⟦ann@x.org⟧>`, `⟦\_ann@x.org⟧`, `⟦ann.\_b@x.org⟧`, `CORP⟦\ann@x.org⟧`, `a\\⟦ann@x.org⟧`,
		"[⟦ann@x.org⟧](mailto:⟦ann@x.org⟧?subject=Hi)", "|⟦a@x.org⟧|⟦b@x.org⟧|", "# ⟦ann@x.org⟧",
		"https://x.org/join?to=⟦ann%2Bb%40x.org⟧&a=1", "?next=to%3D⟦ann%40x.org⟧", "https://x.org,⟦ann@x.org⟧",
		"Mail:⟦ann@x.org⟧: she answers", "well...⟦ann@x.org⟧", "⟦ann@x.org⟧.It works", "⟦ann@x.de⟧Telefon",
		"⟦git@vger.kernel.org⟧", "⟦ann@x.org⟧-or not",
		"Email:⟦ann@x.org⟧/Phone", "⟦ann@x.org⟧:123456", "⟦ann@x.org⟧:Pass.word1", "https://x.org/leave?who=⟦AnnBergLund85@x.org⟧",
	)
}

func TestNotEmails(t *testing.T) {
	checkMarked(t, Email,
		"image@2x.png pkg@1.2.3 actions/checkout@v4 a@b root@localhost x@W.T getty@tty1.service",
		"git@code.example:tides.git git@code.example:tides ann@host.example:/srv ann@host.example:22",
		"https://ann:pw@host.example/ ftp://ann@host.example ssh root@host.example",
		"@ann@social.example @app.route https://medium.com/@ann.be medium.com%2F%40ann.be",
		"https://lists.example/id/20050407102319.GA28@mail.example", "https://news.example/find?id=51B07722.DE4@mail.example",
	)
}
