package wire

import (
	"encoding/json"
	"fmt"
	"math"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// LongestSlug also keeps slugs within what a database can index.
const LongestSlug = 100

var (
	slugPattern   = regexp.MustCompile(`^[a-z0-9]+([-_][a-z0-9]+)*$`)
	colorPattern  = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)
	numberPattern = regexp.MustCompile(`^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$`)
)

// readScalar returns a problem whose message lacks its subject, such as "must be a date".
func readScalar(f *schema.Field, sent any, numbersAreText bool) (any, *fault.Error) {
	switch f.Type {
	case schema.Enum:
		return readEnum(f, sent)
	case schema.Int, schema.Float:
		return readNumber(f, sent)
	case schema.Decimal:
		amount, err := record.ParseDecimal(literal(sent))
		if err != nil {
			return nil, mismatch(err.Error(), sent, `Write it like "12.50".`)
		}
		return amount, nil
	case schema.Bool:
		if truth, known := map[string]bool{"true": true, "1": true, "false": false, "0": false}[strings.ToLower(literal(sent))]; known {
			return truth, nil
		}
		return nil, mismatch("must be true or false", sent, "Send true or false.")
	case schema.Date:
		if day, err := time.Parse(time.DateOnly, literal(sent)); err == nil && day.Year() > 0 {
			return record.DateOf(day), nil
		}
		return nil, mismatch("must be a date as YYYY-MM-DD", sent, "Write the day as YYYY-MM-DD, such as 2027-01-05.")
	case schema.Time:
		return readTime(sent)
	case schema.Bytes:
		switch content := sent.(type) {
		case Content:
			return content, nil
		case []byte:
			return ContentOf(content), nil
		}
		return ContentOf([]byte(literal(sent))), nil
	default:
		if number, ok := sent.(json.Number); ok && numbersAreText {
			sent = string(number)
		}
		return readText(f, sent)
	}
}

func mismatch(what string, sent any, hint string) *fault.Error {
	return fault.New(fault.ValidationFailed, what+", got "+describe(sent)+".", hint)
}

// literal is the text of a single value, and "" for anything else.
func literal(sent any) string {
	switch sent := sent.(type) {
	case string:
		return strings.TrimSpace(sent)
	case json.Number:
		return string(sent)
	case float64:
		return strconv.FormatFloat(sent, 'f', -1, 64)
	case bool, int, int64, record.Date, record.Time, record.Decimal:
		return fmt.Sprint(sent)
	}
	return ""
}

func readEnum(f *schema.Field, sent any) (any, *fault.Error) {
	text := literal(sent)
	if slices.Contains(f.Enum, text) {
		return text, nil
	}
	for _, value := range f.Enum {
		// A leading minus means "descending", so it is no mere separator.
		if naming.Loose(value) == naming.Loose(text) && strings.HasPrefix(value, "-") == strings.HasPrefix(text, "-") {
			return value, nil
		}
	}
	return nil, mismatch("must be one of its allowed values", sent, "Use one of: "+strings.Join(f.Enum, ", ")+".").OneOf(f.Enum)
}

func readNumber(f *schema.Field, sent any) (any, *fault.Error) {
	const largestExact = 1 << 53 // beyond it, JSON readers round integers
	text := literal(sent)
	number, err := strconv.ParseFloat(text, 64)
	if _, notInteger := strconv.ParseInt(text, 10, 64); err != nil || notInteger != nil && !numberPattern.MatchString(text) {
		return nil, mismatch("must be a number", sent, "Send digits only, such as 20.")
	}
	switch {
	case f.Type == schema.Int && (number != math.Trunc(number) || math.Abs(number) >= largestExact):
		return nil, mismatch("must be a whole number of at most 15 digits", sent, "Send digits only, such as 20.")
	case f.Min != nil && number < *f.Min:
		return nil, mismatch("must be at least "+literal(*f.Min), sent, "Send a larger value, or leave it out.")
	case f.Max != nil && number > *f.Max:
		return nil, mismatch("must be at most "+literal(*f.Max), sent, "Send a smaller value, or leave it out.")
	case f.Type == schema.Int:
		return int64(number), nil
	}
	return number, nil
}

func readTime(sent any) (any, *fault.Error) {
	// A query string turns the + of an offset into a space.
	text := strings.Replace(literal(sent), " ", "+", 1)
	if instant, err := time.Parse(time.RFC3339, text); err == nil && instant.UTC().Year() > 0 && instant.UTC().Year() < 10000 {
		return record.TimeOf(instant), nil
	}
	return nil, mismatch("must be a time with an offset", sent, "Write it like 2027-01-05T09:30:00Z or 2027-01-05T00:00:00-05:00.")
}

func readText(f *schema.Field, sent any) (any, *fault.Error) {
	text, isText := sent.(string)
	longest := f.LongestText()
	switch {
	case !isText:
		return nil, mismatch("must be a string", sent, "Put it in quotes.")
	case len(text) > longest && utf8.RuneCountInString(text) > longest:
		return nil, fault.New(fault.TooLarge, fmt.Sprintf("is over the limit of %d characters.", longest), "Shorten it.")
	case strings.IndexByte(text, 0) >= 0 || !utf8.ValidString(text):
		return nil, fault.New(fault.ValidationFailed, "holds a NUL character or is not UTF-8.", "Send plain UTF-8 text.")
	case strings.TrimSpace(text) == "" && f.List == 0 && (f.Required || f.Storage == schema.Column && !f.Nullable):
		return nil, fault.New(fault.ValidationFailed, "must not be blank.", "Send some text for it.")
	case text == "" && f.Nullable:
		return text, nil
	}
	return text, checkFormat(f.Format, text)
}

func checkFormat(format, text string) *fault.Error {
	switch format {
	case "slug":
		if !IsSlug(text) {
			return mismatch("must be a slug", text, fmt.Sprintf(
				"Use up to %d lower-case Latin letters, digits and hyphens, and not digits alone; or leave it out to have one made.", LongestSlug))
		}
	case "url":
		if address, err := url.Parse(text); err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
			return mismatch("must be an http or https address", text, "Write it like https://example.com/page.")
		}
	case "color":
		if !colorPattern.MatchString(text) {
			return mismatch("must be a colour", text, "Write it like #2f6fed.")
		}
	case "email":
		if address, err := mail.ParseAddress(text); err != nil || address.Address != text {
			return mismatch("must be an email address", text, "Write it like name@example.com.")
		}
	}
	return nil
}

// IsSlug reports whether text can be a slug. Digits alone would be taken for an id.
func IsSlug(text string) bool {
	return len(text) <= LongestSlug && slugPattern.MatchString(text) && strings.Trim(text, "0123456789") != ""
}
