package mask

import (
	"iter"
	"strings"
)

// A tokenFormat says how an issuer writes its keys.
type tokenFormat struct {
	prefixes string // separated by spaces
	alphabet func(rune) bool
	min, max int               // bytes after the prefix; a max of 0 sets no limit
	isValid  func(string) bool // a further test of those bytes, if any
}

// tokenFormats have a max only where the prefix could start an ordinary name.
// Issuers lengthen their tokens, and no end of one should be left.
var tokenFormats = []tokenFormat{
	{prefixes: "ghp_ gho_ ghu_ ghs_ ghr_", alphabet: isAlnum, min: 36}, // GitHub
	{prefixes: "github_pat_", alphabet: isURLSafe, min: 60},
	{prefixes: "glpat- gloas- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- glagent- glsoat-", alphabet: isDotted, min: 20}, // GitLab
	{prefixes: "AKIA", alphabet: isAlnum, min: 16, max: 16, isValid: hasNoLower},                                            // AWS
	{prefixes: "ASIA", alphabet: isAlnum, min: 16, max: 16, isValid: isCapitalsAndDigits},
	{prefixes: "AIza", alphabet: isURLSafe, min: 35, max: 40}, // Google
	{prefixes: "GOCSPX-", alphabet: isURLSafe, min: 28},
	{prefixes: "ya29.", alphabet: isDotted, min: 40},
	{prefixes: "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xoxe.xoxb- xoxe.xoxp- xapp-", alphabet: isURLSafe, min: 20}, // Slack
	{prefixes: "https://hooks.slack.com/ hooks.slack.com/", alphabet: isPathRune, min: 45},
	{prefixes: "https://discord.com/api/webhooks/ https://discordapp.com/api/webhooks/", alphabet: isPathRune, min: 70},
	{prefixes: "sk_live_ sk_test_ rk_live_ rk_test_", alphabet: isAlnum, min: 24}, // Stripe
	{prefixes: "whsec_", alphabet: isBase64, min: 32},
	{prefixes: "sk-proj- sk-svcacct- sk-admin- sk-None-", alphabet: isURLSafe, min: 40}, // OpenAI
	{prefixes: "sk-ant-", alphabet: isURLSafe, min: 40},                                 // Anthropic
	{prefixes: "sk- sk-or-v1-", alphabet: isAlnum, min: 32},                             // OpenAI before 2024, DeepSeek, OpenRouter
	{prefixes: "gsk_ pplx- xai-", alphabet: isAlnum, min: 48},                           // Groq, Perplexity, xAI
	{prefixes: "hf_ api_org_", alphabet: isAlnum, min: 34, max: 40},                     // Hugging Face
	{prefixes: "r8_", alphabet: isAlnum, min: 37, max: 40},                              // Replicate
	{prefixes: "npm_", alphabet: isAlnum, min: 36},
	{prefixes: "pypi-Ag", alphabet: isURLSafe, min: 50},
	{prefixes: "rubygems_", alphabet: isHex, min: 48},
	{prefixes: "dckr_pat_ dckr_oat_", alphabet: isURLSafe, min: 27},         // Docker
	{prefixes: "SG.", alphabet: isDotted, min: 60, isValid: hasTwoSegments}, // SendGrid
	{prefixes: "xkeysib-", alphabet: isURLSafe, min: 64},                    // Brevo
	{prefixes: "shpat_ shpca_ shppa_ shpss_", alphabet: isHex, min: 32},     // Shopify
	{prefixes: "sq0atp- sq0csp-", alphabet: isURLSafe, min: 22},             // Square
	{prefixes: "dop_v1_ doo_v1_ dor_v1_", alphabet: isHex, min: 64},         // DigitalOcean
	{prefixes: "hvs. hvb.", alphabet: isURLSafe, min: 90},                   // Vault
	{prefixes: "glsa_", alphabet: isURLSafe, min: 40},                       // Grafana
	{prefixes: "lin_api_ ntn_", alphabet: isAlnum, min: 40},                 // Linear, Notion
	{prefixes: "PMAK-", alphabet: isURLSafe, min: 59},                       // Postman
	{prefixes: "AGE-SECRET-KEY-1", alphabet: isAlnum, min: 58},
	{prefixes: "eyJ", alphabet: isDotted, min: 30, isValid: isJWT},
}

func isURLSafe(r rune) bool { return isAlnum(r) || r == '-' || r == '_' }

func isDotted(r rune) bool { return isURLSafe(r) || r == '.' }

func isPathRune(r rune) bool { return isURLSafe(r) || r == '/' }

func isBase64(r rune) bool { return isAlnum(r) || r == '+' || r == '/' || r == '=' }

func hasNoLower(body string) bool { return !strings.ContainsFunc(body, isLower) }

func isCapitalsAndDigits(body string) bool {
	return hasNoLower(body) && strings.ContainsFunc(body, isDigit)
}

func hasTwoSegments(body string) bool { return strings.Count(body, ".") == 1 }

// isJWT tells a web token from other JSON in base64, which has no dots or just a file's extension.
func isJWT(body string) bool { return strings.Contains(body, ".eyJ") || strings.Count(body, ".") >= 2 }

// A tokenPrefix is one prefix of a format. Its index tells it from all others.
type tokenPrefix struct {
	text   string
	index  int
	format *tokenFormat
}

var prefixesByFirstByte, prefixCount = indexPrefixes()

func indexPrefixes() (byFirstByte *[256][]tokenPrefix, count int) {
	byFirstByte = new([256][]tokenPrefix)
	for i, format := range tokenFormats {
		for text := range strings.FieldsSeq(format.prefixes) {
			byFirstByte[text[0]] = append(byFirstByte[text[0]], tokenPrefix{text, count, &tokenFormats[i]})
			count++
		}
	}
	return byFirstByte, count
}

func tokens(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		// A prefix is not tried again within what it has read, which keeps the cost linear.
		readUntil := make([]int, prefixCount)
		for at := 0; at < len(text)-1; at++ {
			prefixes := prefixesByFirstByte[text[at]]
			if prefixes == nil || !startsToken(text, at) {
				continue
			}
			for _, prefix := range prefixes {
				if text[at+1] != prefix.text[1] || at < readUntil[prefix.index] {
					continue
				}
				size, isToken := prefix.read(text[at:])
				readUntil[prefix.index] = at + size
				if isToken && !yield(span{Start: at, End: at + size}) {
					return
				}
			}
		}
	}
}

// startsToken reports the start of a word. In code, that may follow \n or %20.
func startsToken(text string, at int) bool {
	if at == 0 || !isAlnum(rune(text[at-1])) {
		return true
	}
	followsEscape := at >= 2 && text[at-2] == '\\'
	return followsEscape || at >= 3 && startsWithPercentCode(text[at-3:])
}

// read returns how much at the start of a text is written as a token, and whether it is one.
func (p tokenPrefix) read(text string) (size int, isToken bool) {
	rest, found := cutEscapedPrefix(text, p.text)
	if !found {
		return 0, false
	}
	body := strings.TrimRight(escapedRun(rest, p.format.alphabet), `.\`)
	return len(text) - len(rest) + len(body), p.format.accepts(strings.ReplaceAll(body, `\`, ""))
}

func (f *tokenFormat) accepts(body string) bool {
	if len(body) < f.min || f.max > 0 && len(body) > f.max {
		return false
	}
	return !isPhrase(body) && (f.isValid == nil || f.isValid(body))
}

// isPhrase reports words that stand in for a token, as in xoxb-your-bot-token-goes-here.
func isPhrase(body string) bool {
	hasOneCase := hasNoLower(body) || !strings.ContainsFunc(body, isUpper)
	joints := strings.Count(body, "-") + strings.Count(body, "_")
	return hasOneCase && joints >= 2 && !strings.ContainsFunc(body, isDigit)
}

// startsWithEscape reports a backslash before a mark, as Markdown has in \_ and JSON in \/.
func startsWithEscape(text string) bool {
	return len(text) > 1 && text[0] == '\\' && isOneOf(rune(text[1]), "_-+./=")
}

// cutEscapedPrefix is strings.CutPrefix for a text whose marks may be escaped.
func cutEscapedPrefix(text, prefix string) (rest string, found bool) {
	for i := range len(prefix) {
		if startsWithEscape(text) {
			text = text[1:]
		}
		if text == "" || text[0] != prefix[i] {
			return "", false
		}
		text = text[1:]
	}
	return text, true
}

// escapedRun returns the run of an ASCII alphabet that starts a text, with its escapes.
func escapedRun(text string, alphabet func(rune) bool) string {
	end := 0
	for end < len(text) {
		next := end
		if startsWithEscape(text[end:]) {
			next++
		}
		if !alphabet(rune(text[next])) {
			break
		}
		end = next + 1
	}
	return text[:end]
}
