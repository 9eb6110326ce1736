package rest

import (
	"errors"
	"io"
	"net/http"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Upload serves a multipart route: each part is a field, and the file's own name is the default name.
func Upload(x *Exchange) error {
	if err := x.Admit(); err != nil {
		return err
	}
	parts, err := x.readParts()
	if err != nil {
		return err
	}
	return x.Finish(parts)
}

// Download serves a route whose answer is not JSON. Send writes it, from the operation's result.
func Download(send func(w http.ResponseWriter, r *http.Request, value any)) func(*Exchange) error {
	return func(x *Exchange) error {
		result, err := x.serveJSON()
		if err == nil {
			send(x.W, x.R, result.Value)
		}
		return err
	}
}

func (x *Exchange) readParts() (parts wire.Members, err error) {
	const mostBytes = schema.MostUploadBytes + 64<<10 // the other parts and the boundaries need room too
	if x.R.ContentLength > mostBytes {
		return nil, unreadable(&http.MaxBytesError{})
	}
	x.R.Body = http.MaxBytesReader(x.W, x.R.Body, mostBytes)
	reader, err := x.R.MultipartReader()
	if err != nil {
		return nil, unreadable(err)
	}
	var filename string
	for {
		part, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // a body that is cut short gives a wrapped EOF
			break
		} else if err != nil {
			return nil, unreadable(err)
		}
		if len(parts) > len(x.Op.Input.Fields) {
			return nil, fault.New(fault.TooLarge, "The upload has more parts than the route has fields.", "Upload one file in each request.")
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, unreadable(err)
		}
		if f := x.Op.Input.Field(part.FormName()); f != nil && f.Type == schema.Bytes {
			parts, filename = append(parts, wire.Member{Name: f.Name, Value: content}), part.FileName()
		} else {
			parts = append(parts, wire.Member{Name: part.FormName(), Value: string(content)})
		}
	}
	if _, named := parts.Get("name"); !named && filename != "" && x.Op.Input.Field("name") != nil {
		parts = append(parts, wire.Member{Name: "name", Value: filename})
	}
	return parts, nil
}

func unreadable(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fault.New(fault.TooLarge, "The upload is over the limit of "+fault.Size(schema.MostUploadBytes)+".", "Upload a smaller file.")
	}
	return fault.New(fault.InvalidArgument, "The body is not whole multipart/form-data; nothing was stored.",
		"Send the file as the part named file, as curl -F file=@notes.txt does.")
}
