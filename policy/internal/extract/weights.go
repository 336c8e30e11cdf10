package extract

// The weights of main-part selection. Lengths are in bytes, spaces aside.
const (
	shortBlock = 60.0 // a block of this length counts half as running text
	linkCost   = 0.6  // what a byte of link text takes from a container's score
	blockCost  = 4.0  // and what each block does
	junkCost   = 0.05 // and each byte that was dropped from it

	// An element that is named as clutter stays if it holds more than this share of the running text.
	chromeShare   = 0.8
	clutterShare  = 0.5
	asideShare    = 0.3
	bylineShare   = 0.15
	titleShare    = 0.1 // if it holds the headline
	commentsShare = 0.85
	articleLength = 1200.0 // running text that makes the comments under it secondary

	levelDecay    = 0.97 // a container must add to its best child to beat it
	landmarkBonus = 1.2
	bodyBonus     = 1.3
	storyBonus    = 1.1
	headlineBonus = 1.05

	listLinks  = 0.65  // a group with more of its text in links is a list of links
	indexProse = 600.0 // with less running text, a page's links may be its content
	indexShare = 0.3   // as they are if the best container has less of the page's text than this
)
