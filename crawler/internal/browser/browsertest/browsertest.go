// Package browsertest helps tests that need a real browser.
package browsertest

import (
	"os"
	"testing"

	"github.com/heedbot/heedbot/crawler/internal/browser"
)

// Path returns the browser to test with: the one that HEEDBOT_TEST_BROWSER names, or the one
// that a crawl would find. Without one it skips the test, or fails it if HEEDBOT_REQUIRE_BROWSER is 1.
func Path(t testing.TB) string {
	t.Helper()
	path, err := browser.Find(os.Getenv("HEEDBOT_TEST_BROWSER"))
	if err == nil {
		return path
	}
	if os.Getenv("HEEDBOT_REQUIRE_BROWSER") == "1" {
		t.Fatalf("HEEDBOT_REQUIRE_BROWSER is 1, but %v", err)
	}
	t.Skipf("this test needs a browser: %v", err)
	return ""
}
