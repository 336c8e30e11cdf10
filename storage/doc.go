// Package storage keeps a crawl in one bbolt file: the frontier, a decision
// for every URL, the parsed rules of every site, and the permitted documents.
//
// The only way to write a document is [Tx.Store], which takes a
// [policy.Permitted]. Text is kept as standard zstd frames without a
// dictionary, so that an auditor can scan the file for it.
package storage
