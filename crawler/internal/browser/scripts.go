package browser

import (
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/heedbot/heedbot/policy"
)

// watcherWorld names the isolated world of the watcher. It shares the page's DOM and none
// of its JavaScript, so no polyfill can reach it.
const watcherWorld = "heedbot"

// These run in the watcher's world.
var (
	//go:embed js/dom.js
	domJS string
	//go:embed js/markup.js
	markupJS string
	//go:embed js/text.js
	textJS string
	//go:embed js/changes.js
	changesJS string
	//go:embed js/watchlist.js
	watchlistJS string
	//go:embed js/sightings.js
	sightingsJS string
	//go:embed js/review.js
	reviewJS string
	//go:embed js/watcher.js
	watcherJS string
)

// These run in the page's own world, before its scripts.
var (
	//go:embed js/hooks.js
	hooksJS string
	//go:embed js/time.js
	timeJS string
	//go:embed js/frames.js
	framesJS string
)

// settings is what the scripts are told, as a constant of that name.
type settings struct {
	Words            []string `json:"words"`
	Selectors        []string `json:"selectors"`
	MaxDocumentBytes int      `json:"maxDocumentBytes"`
	MaxSightings     int      `json:"maxSightings"`
	MaxSightingChars int      `json:"maxSightingChars"`
	MaxBlobBytes     int      `json:"maxBlobBytes"`
}

func watcherScript(watch policy.Watchlist) string {
	return script(watch, domJS+markupJS+textJS+changesJS+watchlistJS+sightingsJS+reviewJS+watcherJS)
}

func pageScript() string { return script(policy.Watchlist{}, hooksJS+timeJS+framesJS) }

// script wraps code in a function, so that it declares nothing global.
func script(watch policy.Watchlist, code string) string {
	// Strings and numbers always encode.
	encoded, _ := json.Marshal(settings{
		Words:            watch.Words,
		Selectors:        watch.Selectors,
		MaxDocumentBytes: maxDocumentBytes,
		MaxSightings:     maxSightings,
		MaxSightingChars: maxSightingChars,
		MaxBlobBytes:     maxBlobBytes,
	})
	return fmt.Sprintf("(() => {\n'use strict';\nconst settings = %s;\n%s})();", encoded, code)
}
