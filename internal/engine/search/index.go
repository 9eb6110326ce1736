package search

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// A term is the workspace's id, one of these letters, and a word. So no search ever reads another
// workspace's entries.
const (
	wholeTitle = "w"
	inTitle    = "t"
	anywhere   = "a"
)

// mostTermBytes keeps a record's terms within PostgreSQL's limit, on both databases alike.
const mostTermBytes = 900_000

// KindShift is where a Key keeps its kind.
const KindShift = 48

// Key is a record's place in the index. Among equal matches, higher kinds and then newer records come first.
func Key(kind int, id int64) int64 { return int64(kind)<<KindShift | id }

// Split undoes Key.
func Split(key int64) (kind int, id int64) { return int(key >> KindShift), key & (1<<KindShift - 1) }

// Document is the searchable text of one record.
type Document struct {
	WorkspaceID int64
	Title       string
	Body        []string
}

// terms gives the document's terms, with a space between them.
func (d Document) terms() string {
	workspace := strconv.FormatInt(d.WorkspaceID, 10)
	terms, titleWords := make([]byte, 0, 512), make([]string, 0, 8)
	seen, size := make(map[string]bool, 28), 0
	add := func(word string, places ...string) {
		if seen[word] || size > mostTermBytes {
			return
		}
		seen[word] = true
		for _, form := range formsOf(word) {
			for _, place := range places {
				terms = append(append(append(append(terms, workspace...), place...), form...), ' ')
				size += len(workspace) + len(form) + 6
			}
		}
	}
	for _, word := range words(d.Title) {
		add(word, inTitle, anywhere)
		titleWords = append(titleWords, word)
	}
	for _, text := range d.Body {
		for _, word := range words(text) {
			add(word, anywhere)
		}
	}
	return string(terms) + workspace + wholeTitle + digest(titleWords)
}

func digest(words []string) string {
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join(words, " ")))
	return strconv.FormatUint(hash.Sum64(), 36)
}

// Add indexes a record that the index does not hold.
func Add(c *store.Conn, key int64, d Document) error {
	terms := d.terms()
	if c.Dialect == store.SQLite {
		return c.ExecLaterFor(key, "INSERT INTO search_index (rowid, terms) VALUES (?, ?)", key, terms)
	}
	now := func() error {
		_, err := c.Exec("INSERT INTO search_index (rowid, terms) VALUES (?, ?::text::tsvector)", key, terms)
		return err
	}
	return c.InsertLater("search_index", now, func() ([]string, []any, error) { return []string{"rowid", "terms"}, []any{key, terms}, nil })
}

// Remove takes a record out of the index, if it is there.
func Remove(c *store.Conn, key int64) error {
	return c.ExecLaterFor(key, "DELETE FROM search_index WHERE rowid = ?", key)
}

// Replace gives a record a new entry, or none if the document is nil.
func Replace(c *store.Conn, key int64, hadEntry bool, d *Document) error {
	if hadEntry {
		if err := Remove(c, key); err != nil {
			return err
		}
	}
	if d == nil {
		return nil
	}
	return Add(c, key, *d)
}

// Clear empties the index.
func Clear(c *store.Conn) error {
	statement := "INSERT INTO search_index (search_index) VALUES ('delete-all')"
	if c.Dialect == store.Postgres {
		statement = "TRUNCATE search_index"
	}
	return c.ExecLater(statement)
}

// Purge drops the words of removed records, which SQLite's index otherwise only marks as removed.
// It rewrites the whole index. Call it after the transaction's last Remove, and DB.Scrub after the commit.
func Purge(c *store.Conn) error {
	if c.Dialect == store.Postgres {
		return nil
	}
	return c.ExecLater("INSERT INTO search_index (search_index) VALUES ('optimize')")
}

// Tier is how well a record matches.
type Tier int

// The tiers, best first. Each includes those before it.
const (
	ExactTitle Tier = iota
	Title
	Anywhere
)

// TierOf is the best tier that the index has a matching record in, given its title.
func (q Query) TierOf(title string) Tier {
	var titleWords []string
	for _, word := range words(title) {
		titleWords = append(titleWords, word)
	}
	for i := range q.words {
		if !slices.ContainsFunc(titleWords, func(word string) bool { return q.matches(i, word) }) {
			return Anywhere
		}
	}
	if slices.Equal(titleWords, q.phrase) {
		return ExactTitle
	}
	return Title
}

// Match gives a condition on the table search_index, and its one argument.
func (q Query) Match(dialect store.Dialect, workspaceID int64, tier Tier) (condition string, arg string) {
	workspace := strconv.FormatInt(workspaceID, 10)
	condition, quote, prefix, or, and := "search_index MATCH ?", `"`, "*", " OR ", " AND "
	if dialect == store.Postgres {
		condition, quote, prefix, or, and = "terms @@ ?::text::tsquery", "'", ":*", " | ", " & "
	}
	// Words hold only letters, digits, marks and the signs of withSign, so they cannot end the quotes.
	term := func(place, word string) string { return quote + workspace + place + word + quote }
	switch {
	case len(q.words) == 0:
		return condition, term("", "") // no term is the workspace's id alone
	case tier == ExactTitle:
		return condition, term(wholeTitle, digest(q.phrase))
	}
	place := anywhere
	if tier == Title {
		place = inTitle
	}
	groups := make([]string, len(q.words))
	for i, word := range q.words {
		groups[i] = term(place, word) + prefix
		for _, stem := range q.stems[i] {
			groups[i] += or + term(place, stem)
		}
		if len(q.stems[i]) > 0 {
			groups[i] = "(" + groups[i] + ")"
		}
	}
	return condition, strings.Join(groups, and)
}
