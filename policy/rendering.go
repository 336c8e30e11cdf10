package policy

// A Rendering is what a browser made of a page.
type Rendering struct {
	// URL is the document's address when it was read. A script may have changed it.
	URL string
	// HTML is the document in UTF-8, with each shadow root as a declarative template.
	HTML []byte
	// Forward is where the page tried to send the browser, or empty.
	Forward string
	// Sightings tell of every node that the [Watchlist] names, at any time while the page ran.
	Sightings []Sighting
	// Resources are the verdicts on the scripts and data that the page asked for.
	Resources []Resource
}

// A Watchlist tells a browser which nodes may be marks. Besides these, it must watch
// every meta element, and every link or script element whose type holds "rsl".
type Watchlist struct {
	// Words are in lower case. A node is watched if its start tag, or its comment, holds one in any case.
	Words []string
	// Selectors are CSS. An element is watched if one matches it.
	Selectors []string
}

// A Sighting is one state of a watched node.
type Sighting struct {
	// Tag is the element's start tag as it was then, or the whole comment.
	Tag string
	// Selector is the one that matched the element. It is empty if the node is watched for another cause.
	Selector string
	// Text is what the element held then, or what lay between the comment and the next watched one.
	// It has a line break between blocks, and may lack the lines that an earlier sighting of the node had.
	Text string
	// Last is Tag as it was in the end. It is empty if the node had left the page, or Selector no longer matched it.
	Last string
}
