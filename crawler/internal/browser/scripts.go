package browser

import (
	"embed"
	"encoding/json"
	"fmt"
	"path"

	"github.com/heedbot/heedbot/policy"
)

// watcherWorld names the isolated world of the watcher. It shares the page's DOM and none
// of its JavaScript, so no polyfill can reach it.
const watcherWorld = "heedbot"

//go:embed js
var scriptFiles embed.FS

// settings is what the scripts are told, as a constant of that name.
type settings struct {
	Words            []string `json:"words"`
	Selectors        []string `json:"selectors"`
	MaxDocumentBytes int      `json:"maxDocumentBytes"`
	MaxSightings     int      `json:"maxSightings"`
	MaxSightingChars int      `json:"maxSightingChars"`
	MaxBlobBytes     int      `json:"maxBlobBytes"`
}

// watcherScript runs in the watcher's world.
func watcherScript(watch policy.Watchlist) string {
	return script(watch, join("watcher", "dom", "markup", "text", "changes", "watchlist", "sightings", "ranges", "review", "watcher"))
}

// pageScript runs in the page's own world, before its scripts.
func pageScript() string {
	return script(policy.Watchlist{}, join("page", "hooks", "roots", "blobs", "requests", "quirks", "time", "frames"))
}

// join returns a folder's scripts as one, in which each can use what the others declare.
func join(folder string, names ...string) []byte {
	var code []byte
	for _, name := range names {
		file, err := scriptFiles.ReadFile(path.Join("js", folder, name+".js"))
		if err != nil {
			panic(err)
		}
		code = append(code, file...)
	}
	return code
}

// script wraps code in a function, so that it declares nothing global.
func script(watch policy.Watchlist, code []byte) string {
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
