// Package privatefile writes files that hold secrets.
package privatefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Write replaces a file with one that only this user can read. The path holds either what it held before, or all that write wrote.
func Write(path string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*") // its mode is 0600
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	// The new name must outlast a power cut too. Windows cannot sync a folder, and need not.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
	return nil
}
