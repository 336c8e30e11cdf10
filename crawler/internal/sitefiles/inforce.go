package sitefiles

import (
	"slices"

	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// InForce is the files of an origin that held at one time. Any goroutine may use it.
type InForce struct {
	// common binds every page. licences are the other RSL files, each of which binds the pages that name it.
	common, licences []storage.SiteFile
	basis            *storage.Basis
}

func newInForce(origin string, site *policy.Site, files []storage.SiteFile) *InForce {
	in := &InForce{}
	var siteWide []string
	if slices.ContainsFunc(files, isLicence) {
		siteWide = site.Access(origin + "/").Licences
	}
	for _, f := range files {
		if isLicence(f) && !slices.Contains(siteWide, f.File.Ref().URL) {
			in.licences = append(in.licences, f)
		} else {
			in.common = append(in.common, f)
		}
	}
	in.basis = storage.NewBasis(in.common)
	return in
}

func isLicence(f storage.SiteFile) bool { return f.File.Ref().Kind == policy.FileRSL }

// Basis returns the files that bind a page which names those licences. It is nil if in is.
func (in *InForce) Basis(licences []string) *storage.Basis {
	if in == nil {
		return nil
	}
	var own []storage.SiteFile
	for _, f := range in.licences {
		if slices.Contains(licences, f.File.Ref().URL) {
			own = append(own, f)
		}
	}
	if len(own) == 0 {
		return in.basis
	}
	return storage.NewBasis(slices.Concat(in.common, own))
}
