package lite

// Snapshot is a read transaction. It lasts as long as its statement runs, which costs less than BEGIN and ROLLBACK.
type Snapshot struct {
	statement *Statement
	// Version differs from that of the connection's last snapshot if anyone has committed between the two, in any process.
	Version int64
}

// Snapshot starts a read transaction, which the caller must end.
func (c *Conn) Snapshot() (_ Snapshot, err error) {
	if c.versioning == nil {
		if c.versioning, err = c.prepare("PRAGMA data_version"); err != nil {
			return Snapshot{}, err
		}
		c.versioning.kept = true
	}
	s := c.versioning
	if s.running, s.err = true, nil; !s.Next() {
		return Snapshot{}, s.Close()
	}
	return Snapshot{s, s.Cells()[0].Int}, nil
}

// End lets the connection see later commits.
func (s Snapshot) End() { _ = s.statement.Close() } // the statement has nothing left to fail at
