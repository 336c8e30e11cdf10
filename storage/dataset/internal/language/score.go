package language

import (
	"math"
	"slices"

	"github.com/heedbot/heedbot/storage/dataset/internal/language/ngram"
)

// These are in nats a symbol.
const (
	// A passage is in another language if that suits it better by more than this.
	foreignMargin = 0.5
	// A language's own text has a misfit of about 0.2. At halfMisfit the score
	// is halved, and beyond mostMisfit the text is taken to be in no known language.
	halfMisfit = 0.85
	mostMisfit = 1.5
	// The score falls from 0.9 to 0.1 within about four of these.
	misfitScale = 0.08
	// A small model knows one subject, so any other fits it worse by about this much.
	smallMisfit = 0.3
	// No word surprises by more than this, since any text may hold a strange name.
	mostSurprise = 1.5
)

// verdict names the likeliest language. The score is the product of its lead
// over the others, how well it fits, its share of the text, and how much text there is.
func (e evidence) verdict() verdict {
	losses := e.losses()
	best := slices.Index(losses, slices.Min(losses))
	code := e.profiles[best].Code
	own, symbols := e.cluesIn(best)
	if code == "" || len(own) == 0 {
		return verdict{}
	}
	misfit := e.misfit(own, best)
	// An index of identifiers is unlike any prose, and yet is made of English.
	if misfit > mostMisfit && code != "en" {
		return verdict{}
	}
	fit := 1 / (1 + math.Exp((misfit-halfMisfit)/misfitScale))
	share := size(own) / symbols
	return verdict{code, e.lead(losses, best, symbols) * fit * share * enough(int(symbols))}
}

// losses returns how much speaks against each profile, in nats.
func (e evidence) losses() []float64 {
	losses := make([]float64, len(e.profiles))
	for p, profile := range e.profiles {
		losses[p] = handicap(profile)
		for _, passage := range e.passages {
			losses[p] += passage.losses[p]
		}
	}
	return losses
}

// handicap makes the commoner language win where a few words suit several.
func handicap(p ngram.Profile) float64 {
	switch {
	case p.Code == "en" || p.Code == "hi" || p.Code == "he":
		return -2
	case p.Code == "":
		return 8
	case p.Small:
		return 4
	default:
		return 0
	}
}

// cluesIn returns the clues of the passages that may be in a profile's language, and the size of all passages.
func (e evidence) cluesIn(p int) (own []clue, symbols float64) {
	for _, passage := range e.passages {
		length := size(passage.clues)
		symbols += length
		if passage.losses[p]-slices.Min(passage.losses) <= foreignMargin*length {
			own = append(own, passage.clues...)
		}
	}
	return own, symbols
}

// lead returns the probability of the best profile among all. Words are not
// independent, so the models' own odds are far too long, and more so in a longer text.
func (e evidence) lead(losses []float64, best int, symbols float64) float64 {
	temperature := 1 + 0.4*math.Sqrt(symbols)
	odds := 0.0
	for p, loss := range losses {
		gap := (loss - losses[best]) / temperature
		if areClose(e.profiles[best].Code, e.profiles[p].Code) {
			gap /= 2
		}
		odds += math.Exp(-gap)
	}
	return 1 / odds
}

// closeGroups lists languages so alike that a text's subject can outweigh what tells them apart.
var closeGroups = [][]string{{"bs", "hr", "sr"}, {"id", "ms"}, {"da", "nb", "nn"}, {"xh", "zu"}, {"rn", "rw"}}

func areClose(a, b string) bool {
	return slices.ContainsFunc(closeGroups, func(group []string) bool {
		return slices.Contains(group, a) && slices.Contains(group, b)
	})
}

// misfit measures how unlike a profile's language the clues are, in nats a
// symbol. The words of an unknown language are more surprising than the
// profile's own, and each suits some other profile better.
func (e evidence) misfit(clues []clue, p int) float64 {
	profile := e.profiles[p]
	nats := 0.0
	for _, c := range clues {
		surprise := -float64(c.logs[p])/ngram.Unit - profile.Cost*c.symbols
		nats += c.weight * (min(surprise, mostSurprise*c.symbols) + c.loss(p))
	}
	if profile.Small {
		return nats/size(clues) - smallMisfit
	}
	return nats / size(clues)
}
