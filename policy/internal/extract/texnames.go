package extract

import (
	"strings"
	"unicode/utf8"
)

// texSymbols has TeX's command for each common sign. Other signs are written as they are.
var texSymbols = func() map[rune]string {
	names := map[rune]string{}
	for pair := range strings.FieldsSeq(`αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu
		νnu ξxi πpi ρrho σsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega
		ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega
		±pm ∓mp ×times ÷div ⋅cdot ·cdot ∘circ ∗ast ⊕oplus ⊗otimes ∧wedge ∨vee ¬neg ∩cap ∪cup ∖setminus \backslash
		≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ⊇supseteq ⊥perp ∣mid ∥parallel
		→to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto
		∑sum ∏prod ∫int ∬iint ∮oint ⋃bigcup ⋂bigcap ∂partial ∇nabla ∞infty ∅emptyset ∀forall ∃exists ℏhbar ℓell ′prime
		…ldots ⋯cdots ⋮vdots ⋱ddots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil`) {
		sign, size := utf8.DecodeRuneInString(pair)
		names[sign] = pair[size:]
	}
	return names
}()

// texFunctions are the names that are commands as they stand.
var texFunctions = setOf(`sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh exp log ln lg lim max min sup inf det dim ker gcd deg arg`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
