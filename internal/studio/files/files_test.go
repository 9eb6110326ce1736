package files_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"mime/multipart"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

func form(name, content string) (body []byte, contentType string) {
	var encoded bytes.Buffer
	writer := multipart.NewWriter(&encoded)
	part, _ := writer.CreateFormFile("file", name)
	_, _ = part.Write([]byte(content))
	_ = writer.Close()
	return encoded.Bytes(), writer.FormDataContentType()
}

func upload(s *testbed.Server, name, content string, headers ...string) testbed.Answer {
	body, contentType := form(name, content)
	return s.REST("POST", "/files", body, append(headers, "Content-Type", contentType)...)
}

func TestAFileComesBackWholeAndSurvivesARevertedDelete(t *testing.T) {
	s := testbed.New(t).Serve()
	random := make([]byte, 700_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	for i, content := range []string{string(random), ""} {
		for range 2 {
			upload(s, "данные.bin", content, "Idempotency-Key", fmt.Sprint(i)).OK().Want("id", i+1).Want("name", "данные.bin").
				Want("size", len(content)).Want("checksum", fmt.Sprintf("%x", sha256.Sum256([]byte(content))))
		}
		deleted := s.Tool("delete_file", map[string]int{"file_id": i + 1}).OK().Get("change_id").Int()
		path := fmt.Sprintf("/files/%d/content", i+1)
		s.REST("GET", path, nil).Refused("NotFound")
		s.Tool("revert_changes", map[string][]int64{"change_ids": {deleted}}).OK()
		if s.REST("GET", path, nil).OK().Body != content {
			t.Errorf("file %d came back changed", i+1)
		}
	}
	if part := s.REST("GET", "/files/1/content", nil, "Range", "bytes=262140-262150").Body; part != string(random[262140:262151]) {
		t.Errorf("a range across two parts is %q", part)
	}
	s.Tool("read_file", `{"file_id": 1}`).Refused("InvalidOperation", "not UTF-8 text")
}

func TestABrowserNeverRunsADownload(t *testing.T) {
	s := testbed.New(t).Serve()
	for name, content := range map[string]string{
		"page.html": "<!DOCTYPE html><script>alert(1)</script>",
		"image.png": `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>`,
		`a"; b.xml`: `<?xml version="1.0"?><a/>`,
	} {
		header := s.REST("GET", fmt.Sprintf("/files/%d/content", upload(s, name, content).OK().ID()), nil).OK().Header
		if header.Get("Content-Type") != "application/octet-stream" || !strings.HasPrefix(header.Get("Content-Disposition"), "attachment;") ||
			header.Get("X-Content-Type-Options") != "nosniff" || !strings.Contains(header.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("%s is served with %v", name, header)
		}
	}
	s.REST("PATCH", "/files/1", `{"name": "a\r\nSet-Cookie: x"}`).Refused("ValidationFailed", "control character")
}

func TestTextIsReadInPartsWithoutSplittingACharacter(t *testing.T) {
	s := testbed.New(t).Serve()
	content := "x" + strings.Repeat("Отжимания 💪\n", 3000)
	upload(s, "notes.txt", content).OK().Want("mediaType", "text/plain; charset=utf-8")
	var read strings.Builder
	for offset, more := int64(0), true; more; {
		part := s.Tool("read_file", map[string]int64{"file_id": 1, "offset": offset}).OK()
		read.WriteString(part.Get("text").String())
		offset, more = part.Get("next_offset").Int(), part.Get("next_offset").Exists()
	}
	if read.String() != content {
		t.Errorf("read %d bytes of %d", read.Len(), len(content))
	}
	s.Tool("read_file", `{"file_id": 1, "offset": 2}`).Refused("ValidationFailed", "inside a character")
}

func TestABrokenUploadStoresNothing(t *testing.T) {
	s := testbed.New(t).Serve()
	body, contentType := form("notes.txt", "Ship on Friday.")
	s.REST("POST", "/files", body[:len(body)-20], "Content-Type", contentType).Refused("InvalidArgument", "multipart")
	s.REST("POST", "/files", `{"name": "notes.txt"}`).Refused("InvalidArgument", "multipart")
	s.REST("POST", "/files?dryRun=true", body, "Content-Type", contentType).OK().Want("dryRun", true).Want("id", 0)
	for extra, message := range map[string]string{"file": "more than one file", "name": "64 KiB"} {
		boundary := "--" + strings.SplitAfter(contentType, "boundary=")[1]
		part := boundary + "\r\nContent-Disposition: form-data; name=" + extra + "\r\n\r\n" + strings.Repeat("x", 70_000) + "\r\n"
		if answer := s.REST("POST", "/files", part+string(body), "Content-Type", contentType); !answer.Failed || !strings.Contains(answer.Body, message) {
			t.Errorf("a further part %s got %.300s", extra, answer.Body)
		}
	}
	upload(s, "large.bin", strings.Repeat("x", 50<<20+1)).Refused("TooLarge", "50 MiB")
	s.REST("GET", "/files", nil).OK().Want("items.#", 0)
}
