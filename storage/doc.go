// Package storage keeps a crawl in one bbolt file: the frontier, a decision
// for every URL, the parsed rules of every site, and the permitted documents.
//
// Half of the package is for programs that use a crawl. They call [Open], and
// read with [Documents], [Pages], [Hosts], [Removals] and the methods of
// [Reader]. [Store.History] tells how a page came to be stored. To erase, they
// call [Edit], [Store.Forget] and [Store.Purge]. [Store.Backup] and
// [Store.Repair] keep a store through damage.
//
// The other half is the crawler's: [Store.Update] and [Tx], and what reads the
// frontier, site files, sitemaps and the outbox. It is exported because the
// crawler is another package. Whoever writes through it must keep a URL's
// queue entry, decision and counts in step, as the crawler does.
//
// The only way to write a document is [Tx.Store], which takes a
// [policy.Permitted]. Text is kept as standard zstd frames without a
// dictionary, so that an auditor can scan the file for it.
package storage
