package store

import (
	"bytes"
	"cmp"
	"context"

	"github.com/jackc/pgx/v5/stdlib"
)

// mostCopies bounds the memory that rows on their way to PostgreSQL hold.
const mostCopies = 8

// backgroundCopy is a COPY that runs while the transaction's own goroutine works on.
type backgroundCopy struct {
	done chan struct{}
	err  error
}

// copyLater runs a COPY after those before it, and takes over its lines. Its error is that of an earlier one.
func (p *postgresTx) copyLater(ctx context.Context, statement string, lines []byte) error {
	if err := p.awaitCopiesBut(mostCopies - 1); err != nil {
		return err
	}
	var earlier *backgroundCopy
	if len(p.copies) > 0 {
		earlier = p.copies[len(p.copies)-1]
	}
	this := &backgroundCopy{done: make(chan struct{})}
	p.copies = append(p.copies, this)
	go func() {
		defer close(this.done)
		if earlier != nil {
			<-earlier.done
			if this.err = earlier.err; this.err != nil {
				return
			}
		}
		this.err = p.conn.Raw(func(driverConn any) error {
			_, err := driverConn.(*stdlib.Conn).Conn().PgConn().CopyFrom(ctx, bytes.NewReader(lines), statement)
			return err
		})
	}()
	return nil
}

// awaitCopies gives the transaction's failure, if it has had one.
func (p *postgresTx) awaitCopies() error { return p.awaitCopiesBut(0) }

func (p *postgresTx) awaitCopiesBut(left int) error {
	for ; len(p.copies) > left; p.copies = p.copies[1:] {
		<-p.copies[0].done
		p.failure = cmp.Or(p.failure, p.copies[0].err)
	}
	return p.failure
}
