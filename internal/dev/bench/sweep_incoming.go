package bench

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

// incoming commits what does not arrive as an operation's JSON: files, signed deliveries and the answers to a public form.
func (s *sweep) incoming() error { return errors.Join(s.uploads(), s.webhooks(), s.publicForm()) }

func (s *sweep) uploads() error {
	for _, mebibytes := range []int{1, 40} {
		content, id := make([]byte, mebibytes<<20), int64(0)
		_, _ = rand.Read(content) // it never fails
		s.time("REST", fmt.Sprintf("upload_file (%d MiB)", mebibytes), 1, func() (string, error) {
			stored, err := s.upload("/files", nil, fmt.Sprint(mebibytes, ".bin"), content)
			id = gjson.GetBytes(stored, "id").Int()
			return "", err
		})
		s.time("REST", fmt.Sprintf("download_file (%d MiB)", mebibytes), sweepSamples, func() (string, error) {
			got, err := s.call(http.MethodGet, fmt.Sprintf("/api/v1/files/%d/content", id), nil)
			if err == nil && !bytes.Equal(got, content) {
				err = errors.New("the file came back changed")
			}
			return "", err
		})
	}
	folder, err := os.MkdirTemp(s.scratch, "uploads-")
	if err == nil {
		err = writeExports(folder)
	}
	if err != nil {
		return err
	}
	issues, err := os.ReadFile(filepath.Join(folder, "jira.csv"))
	s.time("REST", "import_upload (1,000 of Jira's issues)", 1, func() (string, error) {
		_, err := s.upload("/imports/upload", url.Values{"kind": {"tasks"}, "createMissing": {"true"}}, "jira.csv", issues)
		return "", err
	})
	return errors.Join(err, os.RemoveAll(folder))
}

// withFile is a multipart form whose last part is the file.
func withFile(values url.Values, name string, content []byte) (body *bytes.Buffer, contentType string, err error) {
	body = &bytes.Buffer{}
	form := multipart.NewWriter(body)
	for key := range values {
		err = errors.Join(err, form.WriteField(key, values.Get(key)))
	}
	part, errPart := form.CreateFormFile("file", name)
	if errPart == nil {
		_, errPart = part.Write(content)
	}
	return body, form.FormDataContentType(), errors.Join(err, errPart, form.Close())
}

func (s *server) upload(path string, values url.Values, name string, content []byte) ([]byte, error) {
	body, contentType, err := withFile(values, name, content)
	if err != nil {
		return nil, err
	}
	return s.post("/api/v1"+path, http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {contentType}}, body)
}

// post sends a body as it is, with no other headers than those given. It must succeed.
func (s *server) post(target string, header http.Header, body io.Reader) ([]byte, error) {
	request, err := http.NewRequest(http.MethodPost, "http://"+s.addr+target, body)
	if err != nil {
		return nil, err
	}
	request.Header = header
	got, err := answerOf(http.DefaultClient.Do(request))
	if err == nil && got.status >= http.StatusMultipleChoices {
		err = fmt.Errorf("POST %s: %d %.500s", target, got.status, got.body)
	}
	return got.body, err
}

// webhooks delivers a day's figures of one app and of many, and sends each delivery again.
func (s *sweep) webhooks() error {
	const source = "bench-app-store"
	made, err := s.call(http.MethodPost, "/api/v1/sources/"+source+"/webhook-secret", fields{})
	if err != nil {
		return err
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(gjson.GetBytes(made, "secret").Str, "whsec_"))
	if err != nil {
		return err
	}
	target, products := "/api/v1/webhooks/sources/"+gjson.GetBytes(made, "sourceId").Raw, newRecords(s.Seed, s.size).Products
	for _, count := range []int{1, schema.MostItems} {
		rows := make([]fields, count)
		for at := range rows { // where apps are few, each gives several days
			app := products[at%len(products)].Slug + "-" + stores[0].kind
			rows[at] = fields{"mobileAppSlug": app, "date": day(-at / len(products)), "installs": 1000 + count}
		}
		body, err := json.Marshal(fields{"metrics": rows})
		if err != nil {
			return err
		}
		header, name := signed(key, fmt.Sprint("delivery-", count), body), fmt.Sprintf("receive_metrics (a delivery of %d)", count)
		for _, call := range []string{name, name + ", again"} {
			s.time("webhook", call, 1, func() (string, error) {
				counts, err := s.post(target, header, bytes.NewReader(body))
				if err == nil && gjson.GetBytes(counts, "replayed").Bool() != (call != name) {
					err = fmt.Errorf("unexpected answer: %.300s", counts)
				}
				return "", err
			})
		}
	}
	return nil
}

// signed gives the headers of Standard Webhooks.
func signed(key []byte, id string, body []byte) http.Header {
	now, mac := strconv.FormatInt(time.Now().Unix(), 10), hmac.New(sha256.New, key)
	mac.Write(fmt.Appendf(nil, "%s.%s.%s", id, now, body))
	return http.Header{"Webhook-Id": {id}, "Webhook-Timestamp": {now}, "Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))}}
}

var firstChoice = regexp.MustCompile(`<input type="radio" name="([^"]*)" value="([^"]*)"`)

// publicForm answers the one required question of the sample studio's form, without signing in.
func (s *sweep) publicForm() error {
	const path = "/f/main/push-ups-feedback"
	stranger := visitor{&http.Client{}, "http://" + s.addr}
	var page []byte
	s.time("browser", "open a public form", sweepSamples, func() (_ string, err error) {
		page, err = stranger.open(path, nil)
		return "", err
	})
	choice, values := firstChoice.FindSubmatch(page), hiddenValues(page)
	if choice == nil {
		return errors.New("the public form has no choice to make")
	}
	values.Set(string(choice[1]), string(choice[2]))
	s.time("browser", "answer a public form", 1, func() (string, error) {
		_, err := stranger.open(path, values)
		return "", err
	})
	return nil
}

// uploadInConsole drops a sheet on the import page, which leads to its review.
func (s *sweep) uploadInConsole(v visitor) error {
	page, err := v.open("/import", nil)
	action := actionOf(page, `/import[^"]*`)
	if err != nil || action == "" {
		return cmp.Or(err, errors.New("the console has no form to upload a sheet"))
	}
	body, contentType, err := withFile(hiddenValues(page), "tasks.csv", []byte("title,status\n"+strings.Repeat("Uploaded,open\n", 1000)))
	s.time("console", "upload a sheet of 1,000 tasks", 1, func() (string, error) {
		review, err := answerOf(v.Post(v.origin+action, contentType, body))
		if err == nil && review.status != http.StatusOK {
			err = fmt.Errorf("%s answered %d", action, review.status)
		}
		return "", err
	})
	return err
}
