package transfer

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// room bounds the bytes of the large files that the process is importing, since an import's memory grows with its file.
// The limit on request bodies does not: a request may only name a file, or send it packed.
var room = semaphore.NewWeighted(schema.MostUploadBytes)

func waitForRoom(tx *operation.Tx, size int64) (release func(), err error) {
	const longestWait = 15 * time.Second
	if size <= schema.MostBodyBytes {
		return func() {}, nil
	}
	size = min(size, schema.MostUploadBytes)
	release = func() { room.Release(size) }
	if room.TryAcquire(size) {
		return release, nil
	}
	if err := tx.ExpectLong(); err != nil { // the import that has the room needs the lock to finish
		return nil, err
	}
	waiting, stop := context.WithTimeout(tx.Ctx, longestWait)
	defer stop()
	if err := room.Acquire(waiting, size); err == nil || tx.Ctx.Err() != nil {
		return release, err
	}
	return nil, fault.New(fault.InternalError, "The server is busy with other large imports, so nothing was written.", "Send the request again shortly.").
		WithStatus(http.StatusServiceUnavailable)
}
