package policy_test

import (
	"archive/tar"
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/heedbot/heedbot/policy"
)

func encoded(t *testing.T, charset, text string) string {
	t.Helper()
	enc, err := htmlindex.Get(charset)
	if err == nil {
		text, err = enc.NewEncoder().String(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func judgeAs(site *policy.Site, contentType, body string) map[string]string {
	page := htmlPage(body)
	page.Header.Set("Content-Type", contentType)
	return verdictFields(site.Judge(page))
}

const (
	japanese = "港の管理人は、入ってくる船とその日の天気を毎日記録しています。朝は早く、夜は遅くまで働きます。"
	chinese  = "港口的管理人每天都把进来的船和当天的天气记下来。他早上来得很早，晚上也是最后一个走的。"
	russian  = "Смотритель порта каждый день записывает все корабли и погоду. Он приходит рано и уходит поздно."
	polish   = "Zarządca portu codziennie zapisuje wszystkie statki i pogodę. Przychodzi wcześnie, a wychodzi późno, kiedy nie ma już nikogo na przystani."
)

func TestUndeclaredCharsets(t *testing.T) {
	site := openSite(t, policy.Options{Content: policy.ContentAll, Format: policy.FormatText})
	english := strings.Repeat("The tide comes in and the tide goes out.\n", 500)
	for _, c := range [][2]string{
		{"shift_jis", japanese}, {"euc-jp", japanese}, {"gbk", chinese}, {"koi8-r", russian}, {"windows-1251", russian},
		{"big5", "港口的管理人每天都把進來的船和當天的天氣記下來。他早上來得很早，晚上也是最後一個走的。"},
		{"euc-kr", "항구 관리인은 들어오는 배와 그날의 날씨를 매일 기록합니다. 그는 아침 일찍 와서 밤늦게까지 일합니다."},
		{"iso-8859-2", polish}, {"windows-1250", polish},
		{"windows-1252", "café"}, {"windows-1252", "×"}, {"windows-1252", "© 2001 Acme"}, {"windows-1252", "€70 × £3"}, {"windows-1252", "© Müller"},
		{"windows-1252", "Le gardien du port note chaque jour les bateaux et la météo. Il arrive très tôt."},
	} {
		text := encoded(t, c[0], c[1])
		for contentType, body := range map[string]string{
			"text/html":  "<script>" + english + "</script><p>" + text + "</p>",
			"text/plain": english + text,
			"":           text,
		} {
			if got := judgeAs(site, contentType, body)["text"]; !strings.HasSuffix(got, c[1]) {
				t.Errorf("%s as %q: got %q", c[0], contentType, got[max(0, len(got)-60):])
			}
		}
	}
}

// Too little text to tell by leaves several charsets level.
func TestGuessIsTheSameEveryTime(t *testing.T) {
	site := openSite(t, policy.Options{})
	body := strings.Repeat("12 ", 60) + "\xb0\xa1" + strings.Repeat(" 34", 200)
	first := judgeAs(site, "text/plain", body)["text"]
	for range 50 {
		if got := judgeAs(site, "text/plain", body)["text"]; got != first {
			t.Fatalf("got %q, and then %q", first, got)
		}
	}
}

// In a charset of two-byte characters, a stray byte takes the next one with it.
func TestGuessHidesNoRule(t *testing.T) {
	site := openSite(t, policy.Options{})
	for _, text := range []string{encoded(t, "shift_jis", japanese), encoded(t, "euc-jp", japanese), encoded(t, "gbk", chinese)} {
		for _, rule := range []string{
			"<p %mlnoindex>", "%<p mlnoindex>", `<p title="%" data-nosnippet>`, "%<!--noindex-->", `<p title=% class="robots-noindex">`,
			`<meta name="robots" content="%, noai">`,
		} {
			for _, stray := range []string{"\x81", "\x8f", "\x93", "\xa0", "\xe9", "\xfe", "\x811"} {
				body := "<p>" + strings.Repeat(text, 5) + "</p>" + strings.Replace(rule, "%", stray, 1) + "dropx"
				checkWords(t, judgeAs(site, "text/html", body), []string{"dropx"})
			}
		}
	}
	quoted := "<p>" + strings.Repeat(encoded(t, "gbk", chinese), 5) + "<meta name=robots content=\x93noai\x94>"
	if got := judgeAs(site, "text/html", quoted)["skipped"]; got != "undecodable" {
		t.Errorf("a refusal in Western quotes: skipped %q", got)
	}
}

func TestBinaryBodies(t *testing.T) {
	prose := strings.Repeat("The tide comes in and the tide goes out.\n", 2000)
	noise := make([]byte, 2000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	var archive bytes.Buffer
	files := tar.NewWriter(&archive)
	_ = files.WriteHeader(&tar.Header{Name: "tides.txt", Size: int64(len(prose))})
	_, _ = files.Write([]byte(prose))
	_ = files.Close()
	site := openSite(t, policy.Options{})
	for _, contentType := range []string{"text/html", "text/plain; charset=utf-8", ""} {
		for name, body := range map[string]string{
			"noise": string(noise), "tar": archive.String(), "zeros": strings.Repeat("\x00", 100),
			"PDF": "%PDF-1.7\n" + prose + "\x00", "a hole": prose + strings.Repeat("\x00", 4096) + prose,
		} {
			if got := judgeAs(site, contentType, body)["skipped"]; got != "binary" && !strings.HasPrefix(got, "media type") {
				t.Errorf("%s as %q: skipped %q", name, contentType, got)
			}
		}
		if got := judgeAs(site, contentType, "Low water"+strings.Repeat("\x00", 4096)+"\n")["text"]; got != "Low water" {
			t.Errorf("padded text as %q: got %q", contentType, got)
		}
	}
}

func TestNULsHideNoSelector(t *testing.T) {
	site := siteWithRules(t, "Element-robots: .members .note 'noindex'")
	for _, body := range []string{
		"<p>KEEP<div class=members><p class='a\x00no\x00te'>DROP</div>",
		"<p>KEEP<div class='a\x00members'><p class='no\x00te'>DROP</div>",
	} {
		if got := judgeAs(site, "text/html", body); got["skipped"] != "undecodable" {
			t.Errorf("%q: got %q, want it skipped as undecodable", body, got)
		}
	}
}
