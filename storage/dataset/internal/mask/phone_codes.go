package mask

import "strings"

// lengths are the fewest and the most digits after a calling code.
type lengths struct{ min, max int }

// nationalLengths holds the calling codes of E.164. The lengths are those of
// ordinary numbers, and are generous where a plan is open or has changed.
var nationalLengths = byCode(map[lengths]string{
	{4, 7}:  "247 290 500 683 690",
	{5, 8}:  "297 298 299 376 672 674 676 677 678 679 680 681 682 685 686 687 688 689 691 692",
	{6, 11}: "39 352 358 378 379",
	{6, 13}: "43 49",
	{7, 8}:  "238 239 246 248 268 269 291 372 501 507 508 597 599 670 673 675 960 975",
	{7, 9}:  "220 230 231 232 240 241 245 252 264 267 354 359 381 382 383 385 423 592 595 598 961 967",
	{7, 10}: "46 64 95 263",
	{7, 11}: "234",
	{8, 8}: "45 47 65 216 222 223 226 227 228 235 236 253 257 266 350 356 357 370 371 373 374 389 " +
		"502 503 504 505 506 509 591 852 853 965 968 973 974 976 993",
	{8, 9}:  "32 36 51 66 211 213 218 221 224 237 242 243 249 265 353 355 377 386 387 593 855 886 962 963 966 970 971 972",
	{8, 10}: "20 53 57 60 63 82 225 229 850 856 880 964 977",
	{8, 11}: "86",
	{8, 12}: "62 800 808 870 878 881 882 883 888 979",
	{9, 9}: "27 31 33 34 40 41 48 56 61 93 94 212 233 244 250 251 254 255 256 258 260 261 262 351 375 380 420 421 " +
		"590 594 596 992 994 995 996 998",
	{9, 10}:  "44 81 84 92",
	{10, 10}: "1 7 30 58 90 98",
	{10, 11}: "52 54 55 91",
})

func byCode(codes map[lengths]string) map[string]lengths {
	table := map[string]lengths{}
	for limits, list := range codes {
		for code := range strings.FieldsSeq(list) {
			table[code] = limits
		}
	}
	return table
}
