package history

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestAStoredDeltaRebuildsItsTarget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// These share leading or trailing bytes, so matches start and end inside characters.
	alphabets := [][]rune{[]rune("a"), []rune("ab"), []rune("аб°Ѱ"), []rune("😀😁𝘀 \"\\\n"), []rune("abcdefghijklmnopqrstuvwxyz")}
	for round := range 500 {
		alphabet := alphabets[round%len(alphabets)]
		text := func(most int) []rune {
			runes := make([]rune, random.IntN(most))
			for i := range runes {
				runes[i] = alphabet[random.IntN(len(alphabet))]
			}
			return runes
		}
		source := text(2000)
		target := slices.Clone(source)
		for range random.IntN(6) {
			from := random.IntN(len(target) + 1)
			to := min(len(target), from+random.IntN(200))
			cut := slices.Clone(target[from:to])
			if target = slices.Replace(target, from, to, text(10)...); random.IntN(2) == 0 {
				target = slices.Insert(target, random.IntN(len(target)+1), cut...)
			}
		}
		stored, err := json.Marshal(diff(string(source), string(target)))
		var read delta
		if err == nil {
			err = json.Unmarshal(stored, &read)
		}
		if err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		if got, err := read.apply(string(source)); err != nil || got != string(target) {
			t.Fatalf("round %d: got %q (%v), want %q", round, got, err, string(target))
		}
	}
}
