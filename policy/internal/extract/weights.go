package extract

// The weights of main-part selection. Lengths are in bytes, spaces aside.
const (
	shortBlock = 35.0 // a block of this length counts half as running text
	linkCost   = 1.4  // what a byte of link text takes from a container's score
	blockCost  = 3.0  // and what each block does
	junkCost   = 0.05 // and each byte that was dropped from it

	// An element that is named as clutter stays if it holds more than this share of the running text.
	chromeShare   = 0.97
	clutterShare  = 0.5
	asideShare    = 0.3
	bylineShare   = 0.15
	titleShare    = 0.1   // if it holds the headline
	bylineLength  = 400.0 // running text below which a byline or author box may have a larger share
	commentsShare = 0.85
	articleLength = 700.0 // running text that makes the comments under it secondary

	levelDecay    = 0.92 // a container must add to its best child to beat it
	wrapperDecay  = 0.98 // the same, where it adds nothing
	flowDecay     = 0.98 // and where the child is a section, list or paragraph
	peerDecay     = 0.96 // or one of a series of like elements
	landmarkBonus = 1.2
	bodyBonus     = 1.5
	storyBonus    = 1.05
	headlineBonus = 1.05

	leastLeft     = 0.3  // names that leave less of the running text than this are misleading
	noticeShare   = 0.95 // a cookie notice stays only if it is the whole page
	widgetProse   = 40.0 // running text that makes a "widget" a part of the content
	landmarkShare = 0.2  // a main element with less of the page's text is misplaced
	copyLength    = 80   // a shorter text may well be said twice
	listingLinks  = 0.15 // a main part with more of its text in links keeps them all
	leastShare    = 0.1  // a container with less of the page's text and running text is only a part of it
	leastProse    = 0.3
	leastText     = 0.2    // names that leave a short page less of its text than this are misleading too
	introShare    = 0.12   // running text between the headline and a container, as a share of its own, that belongs with it
	menuLink      = 25.0   // the mean length of links that are a menu rather than titles
	listLinks     = 0.8    // a group with more of its text in links is a list of links
	indexProse    = 1200.0 // with less running text, a page's links may be its content
	indexShare    = 0.3    // as they are if the best container has less of the page's text than this
)

// The sizes by which passages are told apart.
const (
	leastSentence  = 15
	labelLength    = 45  // a date, or a few words over what follows
	sentenceLength = 70  // a passage with this much plain text is running text
	labelledLength = 160 // a longer one is not known by its first words
	preambleLength = 200 // what may be dropped above a headline
	maxHeadline    = 300
	authorPassages = 6 // in an author box, with its heading
)

// The measures of teasers and listings.
const (
	leastTeasers = 2
	teaserLength = 500 // a title and an excerpt; twice that if the excerpt breaks off
	teaserNodes  = 80  // how far into one its title is looked for
	leastArticle = 280 // with less text, a page only introduces its teasers or links
	teaserShare  = 0.7 // an article with less running text than this share of its teasers' only introduces them

	leastEntries = 4
	entryLength  = 160  // the words that describe one
	introLength  = 1500 // a listing with less other text needs entryShare of its text in entries, and else onlyEntries
	entryShare   = 0.7
	onlyEntries  = 0.9
)
