package mask

import (
	"strings"
	"testing"
)

// Secrets are put together from parts, so that no scanner takes them for a leak.
var (
	githubToken = "ghp_" + filling(36)
	webToken    = "eyJ" + filling(17) + ".eyJ" + filling(40) + "." + filling(43)
	begin, end  = armour("RSA PRIVATE KEY")
	keyLine     = "MII" + filling(29) + "+/" + filling(30)
)

func filling(n int) string { return strings.Repeat("a1B2", n)[:n] }

func armour(label string) (begin, end string) {
	return "-----BEGIN " + label + "-----", "-----END " + label + "-----"
}

func TestTokens(t *testing.T) {
	for _, token := range []string{
		githubToken, webToken,
		"github_pat_" + filling(22) + "_" + filling(59),
		"glpat-" + filling(20), "glpat-" + filling(27) + ".01." + filling(9),
		"AKIA" + strings.ToUpper(filling(16)), "ASIA" + strings.ToUpper(filling(16)), "AIza" + filling(33) + "-_",
		"xoxb-" + "123456789012-123456789012-" + filling(24),
		"https://hooks.slack.com/" + "services/T00000000/B00000000/" + filling(24),
		"sk_live_" + filling(24), "sk-" + filling(48), "sk-proj-" + filling(70) + "_" + filling(80),
		"sk-ant-" + "api03-" + filling(93) + "AA", "hf_" + filling(34), "npm_" + filling(36),
		"pypi-" + "AgEIcHlwaS5vcmc" + filling(70), "SG." + filling(22) + "." + filling(43),
	} {
		marked := "⟦" + token + "⟧"
		checkMarked(t, Secret, "It is "+marked+". Next", "密钥"+marked+"。", "`\"a\\n"+marked+"\\n\"`", "?k%3D"+marked+"&a")
	}
	checkMarked(t, Secret, "⟦sk-proj-"+filling(20)+`-\_`+filling(40)+"⟧", `⟦ghp\_`+filling(36)+"⟧")
}

func TestNotTokens(t *testing.T) {
	checkMarked(t, Secret,
		"sk-learn-is-a-library-for-machine-learning-in-python-3", "hf_hub_download", "npm_config_registry",
		"task-"+filling(48), "ghp_"+filling(12), "pk_live_"+filling(24), "ASIAN", "ASIANDEVELOPMENTBANK", "AKIA"+strings.Repeat("A", 40),
		"xoxb-"+"your-bot-token-goes-in-here", "eyJ"+filling(80)+".png",
	)
}

func TestPrivateKeys(t *testing.T) {
	for _, label := range []string{"PRIVATE KEY", "EC PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"} {
		begin, end := armour(label)
		for _, lines := range [][]string{
			{begin, keyLine, keyLine, "abc", end},
			{begin, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC," + filling(32), "", keyLine, end},
			{begin, "Version: GnuPG v2", "", keyLine, "Ab==", "=aB1c", end},
			{begin, keyLine, "...", keyLine, end},
			{begin, keyLine, keyLine},
			{begin, keyLine, "a1B2=="},
		} {
			key := func(gap string) string { return "⟦" + strings.Join(lines, gap) + "⟧" }
			checkMarked(t, Secret,
				"```\n"+key("\n")+"\n```\n\n"+keyLine,
				"> ```\n> "+key("\n> ")+"\n> ```\n",
				"```json\n{\"key\": \""+key(`\n`)+"\\n\", \"id\": 1}\n```",
				"```go\nk := \""+key("\\n\" +\n\t\"")+"\"\n```",
				"It is "+key(" ")+" and that is all.",
				"⟦\\"+strings.TrimPrefix(key("\r\n"), "⟦")+"\n\nKeep it safe.",
			)
		}
	}
	whole := "⟦" + begin + keyLine + end + "⟧"
	checkMarked(t, Secret, whole+whole, "⟦—–BEGIN PRIVATE KEY—– "+keyLine+" —–END PRIVATE KEY—–⟧")
}

func TestWholePrivateKeyInAnyLayout(t *testing.T) {
	lines := []string{begin, keyLine, keyLine, keyLine, "<snip>", keyLine, keyLine, keyLine, "abc==", end}
	for _, gap := range []string{"\n", "\n-", "\n; ", "\n12  ", " |\n| 2 | ", "%0A", "\\n\"\n  b\"", "\\n\");\nsb.append(\"", "\" >> id\necho \""} {
		checkMarked(t, Secret, "```\n⟦"+strings.Join(lines, gap)+"⟧\n```\n\nKeep it safe.")
	}
}

func TestNotPrivateKeys(t *testing.T) {
	for _, label := range []string{"PUBLIC KEY", "CERTIFICATE", "PGP PUBLIC KEY BLOCK"} {
		begin, end := armour(label)
		checkMarked(t, Secret, begin+"\n"+keyLine+"\n"+end)
	}
	checkMarked(t, Secret,
		"It starts with "+begin+" and ends with "+end+".",
		"`"+begin+"`, `"+end+"`",
		begin+"\n... (the key) ...\n"+end,
		"It starts with "+begin+". "+strings.Repeat("Its public half is no secret. ", 4)+keyLine+" is ours. It ends with "+end,
		"```\n"+begin+"\n```\n"+keyLine,
	)
}
