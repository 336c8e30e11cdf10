package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// flags returns the arguments of a browser that keeps its files in the given folder.
func flags(folder string) []string {
	basic := []string{
		"--headless",
		"--remote-debugging-pipe",
		"--user-data-dir=" + filepath.Join(folder, "profile"),
		"--no-first-run",
		"--no-startup-window",
		"--mute-audio",
		"--password-store=basic",
		"--use-mock-keychain",
		"--deny-permission-prompts",
		fmt.Sprintf("--js-flags=--max-old-space-size=%d", maxHeapBytes/mib),
	}
	// Pausing requests does not stop sockets, so no name or address may resolve either.
	// The older spelling, ~NOTFOUND, lets the resolver probe for an IPv6 route first.
	offline := []string{
		"--host-resolver-rules=MAP * ^NOTFOUND",
		"--no-proxy-server",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--disable-quic",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-domain-reliability",
		"--disable-sync",
		"--no-pings",
	}
	// A crash dump would hold the page's text.
	traceless := []string{
		"--disable-breakpad",
		"--disable-crash-reporter",
		"--disable-crashpad-for-testing",
	}
	lean := []string{
		"--disable-gpu",
		"--disable-software-rasterizer",
		"--disable-extensions",
		"--disable-default-apps",
		"--disable-component-extensions-with-background-pages",
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		"--enable-features=NetworkServiceInProcess2",
		"--disable-features=" + strings.Join(disabledFeatures(), ","),
	}
	return slices.Concat(basic, offline, traceless, lean, sandboxFlags(os.Geteuid()))
}

func disabledFeatures() []string {
	return []string{
		// These would change the page's address.
		"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable",
		// These use the network, some of them by multicast, which needs no resolver.
		"MediaRouter", "DialMediaRouteProvider", "WebRtcHideLocalIpsWithMdns", "Prerender2", "Reporting",
		"NetworkTimeServiceQuerying", "OptimizationHints", "AutofillServerCommunication", "Translate",
		// These start or keep renderers that no page would use.
		"SpareRendererForSitePerProcess", "BackForwardCache", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI",
	}
}

// sandboxFlags turns the sandbox off for root alone, for whom Chromium will not start with it.
func sandboxFlags(euid int) []string {
	if euid == 0 {
		return []string{"--no-sandbox"}
	}
	return nil
}
