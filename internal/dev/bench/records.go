package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

const (
	vocabularySize   = 2000
	titleWords       = 3
	descriptionWords = 12
)

var (
	statuses   = []string{"open", "in-progress", "blocked", "done", "canceled"}
	priorities = []string{"normal", "low", "high", "critical"}
	owners     = []string{"Growth", "Design", "Engineering", "Operations", "Support"}
)

// records are what every server is given. Ids count from 1.
type records struct {
	Products []product `json:"products"`
	Tasks    []task    `json:"tasks"`

	words []string
}

type product struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Slug string `json:"slug"`
}

type task struct {
	ID          int    `json:"id,omitempty"`
	Title       string `json:"title"`
	Description string `json:"description"`
	ProductID   any    `json:"product_id"` // a number, or PocketBase's text
	Owner       string `json:"owner"`
	Status      string `json:"status"`
	Priority    string `json:"priority"`
	DueAt       string `json:"due_at"`
}

func newRecords(seed uint64, tasks int) *records {
	random := rand.New(rand.NewPCG(seed, 0))
	r := &records{words: vocabulary(random)}
	for id := 1; id <= tasks/100; id++ {
		r.Products = append(r.Products, product{id, fmt.Sprint("Product ", id), fmt.Sprint("product-", id)})
	}
	for id := 1; id <= tasks; id++ {
		t := r.newTask(random, id)
		t.ID = id
		r.Tasks = append(r.Tasks, t)
	}
	return r
}

// vocabulary makes words of one length that no stemmer shortens, so that our search and LIKE find the same tasks.
func vocabulary(random *rand.Rand) (words []string) {
	const consonants, vowels, endings = "bdfgklmnprstvz", "aeiou", "bkpxz"
	for seen := map[string]bool{}; len(words) < vocabularySize; {
		var word []byte
		for _, letters := range []string{consonants, vowels, consonants, vowels, consonants, vowels, endings} {
			word = append(word, letters[random.IntN(len(letters))])
		}
		if !seen[string(word)] {
			seen[string(word)], words = true, append(words, string(word))
		}
	}
	return words
}

func (r *records) newTask(random *rand.Rand, number int) task {
	phrase := func(length int) string {
		words := make([]string, length)
		for at := range words {
			words[at] = pick(random, r.words)
		}
		return strings.Join(words, " ")
	}
	return task{
		Title: fmt.Sprint(phrase(titleWords), " ", number), Description: phrase(descriptionWords), ProductID: pick(random, r.Products).ID,
		Owner: pick(random, owners), Status: pick(random, statuses), Priority: pick(random, priorities), DueAt: day(random.IntN(360) - 90),
	}
}

// day is a date counted from today.
func day(offset int) string { return time.Now().UTC().AddDate(0, 0, offset).Format(time.DateOnly) }

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
