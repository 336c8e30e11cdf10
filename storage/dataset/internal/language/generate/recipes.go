package main

import (
	"slices"
	"strings"
	"unicode"
)

// A script is one table. Scripts that one language has to itself need none.
type script struct {
	name    string
	letters *unicode.RangeTable
	recipes []recipe
}

// A recipe says how one model is made: from one of lingua's, or else from translations of the Declaration.
type recipe struct {
	// code is empty for a decoy.
	code         string
	lingua       string
	respell      *strings.Replacer
	declarations []string
	// text is added to the translations.
	text string
	// size is the most n-grams that the model keeps.
	size int
}

const (
	largeSize = 9000
	// Close neighbours differ in rarer words.
	closeSize = 20000
	smallSize = 6000
	decoySize = 3500
)

var scripts = []script{
	{"latin", unicode.Latin, slices.Concat(
		large(largeSize, "af az ca cs cy de eo es et eu fi fr ga hu is it la lg lt lv mi nl pl pt ro sk sl sn so sq st sv sw tl tn tr ts vi yo"),
		large(closeSize, "bs da en hr id ms nb nn xh zu"),
		[]recipe{
			{code: "sr", lingua: "sr", respell: serbianLatin, size: closeSize},
			{text: loremIpsum, size: decoySize},
			small("ak", "aka_akuapem aka_asante aka_fante"),
			small("ceb", "ceb"),
			small("ha", "hau_NG hau_NE hau_3 053"),
			small("ht", "hat_kreyol hat_popular"),
			small("ig", "ibo"),
			small("ilo", "ilo"),
			small("jv", "jav"),
			small("ku", "kmr"),
			small("mg", "plt"),
			small("ny", "nya_chechewa nya_chinyanja"),
			small("om", "gax"),
			small("rn", "run"),
			small("rw", "kin"),
			small("tk", "tuk_latn"),
			small("ug", "uig_latn"),
			small("uz", "uzn_latn"),
		},
		decoys("ast ban bcl bem bre cos crh fao fri fur gla glg gsw1 haw hil hsb ido ina lin lnc ltz mad min mlt nds nso pam pap roh_rumgr smo src ssw sun vec war wln"),
	)},
	{"cyrillic", unicode.Cyrillic, slices.Concat(
		large(largeSize, "be bg kk mk mn ru sr uk"),
		[]recipe{small("az", "azj_cyrl"), small("tk", "tuk_cyrl"), small("uz", "uzn_cyrl")},
		decoys("abk chv kaa kbd kir koi oss sah tat tgk tyv"),
	)},
	{"arabic", unicode.Arabic, slices.Concat(
		large(largeSize, "ar fa ur"),
		[]recipe{small("skr", "skr"), small("ug", "uig_arab")},
		decoys("mly_arab pbu pnb"),
	)},
	// lingua's models leave out Devanagari's vowel signs, and its Hebrew model is not whole.
	{"devanagari", unicode.Devanagari, slices.Concat(
		[]recipe{small("bh", "bho"), small("hi", "hin"), small("mai", "mai"), small("mr", "mar"), small("ne", "nep")},
		decoys("san"),
	)},
	{"hebrew", unicode.Hebrew, []recipe{small("he", "heb"), small("ydd", "ydd")}},
	{"ethiopic", unicode.Ethiopic, []recipe{small("am", "amh"), small("ti", "tir")}},
}

// serbianLatin spells Serbian in its other alphabet, of which lingua has no model.
var serbianLatin = strings.NewReplacer(strings.Fields(
	"а a б b в v г g д d ђ đ е e ж ž з z и i ј j к k л l љ lj м m н n њ nj о o п p р r с s т t ћ ć у u ф f х h ц c ч č џ dž ш š")...)

// loremIpsum has the words of the printers' filler, which would pass for Latin.
const loremIpsum = `lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut labore et
dolore magna aliqua enim ad minim veniam quis nostrud exercitation ullamco laboris nisi aliquip ex ea commodo consequat
duis aute irure in reprehenderit voluptate velit esse cillum eu fugiat nulla pariatur excepteur sint occaecat cupidatat
non proident sunt culpa qui officia deserunt mollit anim id est laborum consetetur sadipscing elitr diam nonumy eirmod
invidunt aliquyam erat voluptua at vero eos accusam justo duo dolores rebum stet clita kasd gubergren no sea takimata
sanctus a ac accumsan aenean aliquam aliquet ante arcu auctor augue bibendum blandit condimentum congue consectetuer
convallis cras curabitur cursus dapibus dictum dignissim donec dui efficitur egestas eget eleifend elementum eros etiam
euismod facilisis faucibus felis fermentum feugiat finibus fringilla fusce gravida hendrerit iaculis imperdiet integer
interdum lacinia lacus laoreet lectus leo libero ligula lobortis luctus maecenas malesuada massa mattis mauris maximus
metus mi molestie mollis morbi nam nec neque nibh nisl nullam nunc odio orci ornare pellentesque pharetra phasellus
placerat porta porttitor posuere praesent pretium proin pulvinar purus quam quisque rhoncus risus rutrum sagittis sapien
scelerisque sem semper sodales sollicitudin suscipit suspendisse tellus tempus tincidunt tortor tristique turpis
ullamcorper ultrices ultricies urna varius vehicula vel venenatis vestibulum vitae vivamus viverra volutpat vulputate`

func large(size int, codes string) (recipes []recipe) {
	for code := range strings.FieldsSeq(codes) {
		recipes = append(recipes, recipe{code: code, lingua: code, size: size})
	}
	return recipes
}

func small(code, translations string) recipe {
	return recipe{code: code, declarations: strings.Fields(translations), size: smallSize}
}

func decoys(translations string) (recipes []recipe) {
	for name := range strings.FieldsSeq(translations) {
		recipes = append(recipes, recipe{declarations: []string{name}, size: decoySize})
	}
	return recipes
}
