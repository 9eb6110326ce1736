//go:build unix

// Package pgcluster runs a throw-away PostgreSQL cluster on loopback, for tests.
package pgcluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// Cluster is a running server and its folder. Close removes both.
type Cluster struct {
	// URL reaches the database postgres as a superuser.
	URL string

	programs, folder, port string
	account                *syscall.Credential // nil unless we are root, whom PostgreSQL refuses
	server                 *os.Process
	exited                 chan struct{}
}

// New makes a cluster and starts it.
func New(ctx context.Context) (*Cluster, error) {
	programs, err := findPrograms()
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "pgcluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{programs: programs, folder: folder}
	if err = c.create(ctx); err == nil {
		err = c.Start(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func findPrograms() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
		return filepath.Dir(initdb), err
	}
	// Debian keeps the server's programs off the PATH.
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", errors.New("initdb is neither on the PATH nor in /usr/lib/postgresql; install PostgreSQL's server programs")
}

func (c *Cluster) create(ctx context.Context) error {
	password, passwordFile := rand.Text(), filepath.Join(c.folder, "password")
	if err := os.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		if err := c.handToNobody(c.folder, passwordFile); err != nil {
			return err
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	_, c.port, _ = net.SplitHostPort(listener.Addr().String())
	c.URL = fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%s/postgres?sslmode=disable", password, c.port)
	output, err := c.command("initdb", "-D", "data", "-U", "postgres", "--pwfile", passwordFile, "--auth", "scram-sha-256",
		"--encoding", "UTF8", "--no-locale", "--no-sync").CombinedOutput()
	if err != nil {
		err = fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return errors.Join(err, listener.Close())
}

func (c *Cluster) handToNobody(paths ...string) error {
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	c.account, err = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
	for _, path := range paths {
		err = errors.Join(err, os.Chown(path, uid, gid))
	}
	return err
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(c.programs, program), args...)
	// In a group of its own, Ctrl-C reaches it only by way of Close.
	cmd.Dir, cmd.SysProcAttr = c.folder, &syscall.SysProcAttr{Credential: c.account, Setpgid: true}
	return cmd
}

// Start starts a stopped cluster on the same port, and waits until it answers.
func (c *Cluster) Start(ctx context.Context) error {
	log, err := os.Create(filepath.Join(c.folder, "log"))
	if err != nil {
		return err
	}
	// Without fsync, commits survive the server's crash though not the machine's, which is all that tests need.
	cmd := c.command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", c.port, "-k", "", "-c", "fsync=off", "-c", "max_connections=400")
	cmd.Stdout, cmd.Stderr = log, log
	if err := errors.Join(cmd.Start(), log.Close()); err != nil {
		return err
	}
	exited := make(chan struct{})
	c.server, c.exited = cmd.Process, exited
	go func() { _ = cmd.Wait(); close(exited) }()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for {
		conn, err := pgx.Connect(ctx, c.URL)
		if err == nil {
			return conn.Close(ctx)
		}
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-exited:
		case <-ctx.Done():
		}
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("PostgreSQL did not start: %w\n%s", err, output)
	}
}

// Crash stops the server without a checkpoint or a word to its clients, so that it must recover at its next start.
func (c *Cluster) Crash() {
	if c.server != nil {
		_ = c.server.Signal(syscall.SIGQUIT) // it may have exited already
		<-c.exited
	}
}

// Close stops the server and removes its data.
func (c *Cluster) Close() error {
	c.Crash()
	return os.RemoveAll(c.folder)
}
