// Package language names the language of a text, and says how sure it is.
//
// It samples the text's prose and finds the sample's script. Where languages
// share that script, n-gram models choose among them. The program in the
// folder generate makes the models, and tables/NOTICE credits their sources.
package language

// A verdict is a language's code, if one is known, and a score from 0 to 1.
type verdict struct {
	code  string
	score float64
}

// Detect returns the ISO 639 code of a text's main language, and a score from 0
// to 1. The score is low if the text is short or mixed, if another language is
// nearly as likely, or if the text is unlike the language that comes closest.
// The code is empty, and the score 0, if the text is in none that is known.
func Detect(text string) (code string, score float64) {
	if words := splitWords(sample(text)); len(words) > 0 {
		v := judge(words)
		return v.code, v.score
	}
	v := judge(splitWords(spread(text)))
	return v.code, codeTrust * v.score
}

// codeTrust scales the score of a text without prose, which is judged by the words in its code.
const codeTrust = 0.25

func judge(words []word) verdict {
	if len(words) == 0 {
		return verdict{}
	}
	main, share := mainScript(words)
	var own []string
	for _, w := range words {
		if w.script == main {
			own = append(own, w.text)
		}
	}
	v := scripts[main].judge(own)
	return verdict{v.code, share * v.score}
}
