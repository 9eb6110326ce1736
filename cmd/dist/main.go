// Command dist builds the release archives and their checksums. Run it from the project's folder.
package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const program = "project-apps"

func main() {
	log.SetFlags(0)
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64", "the `platforms` to build for")
	out := flag.String("out", "dist", "the `folder` to write to")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: dist [-targets OS/ARCH,...] [-out FOLDER] VERSION")
	}
	if err := release(flag.Arg(0), strings.Split(*targets, ","), *out); err != nil {
		log.Fatal(err)
	}
}

func release(version string, targets []string, out string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums []byte
	for _, target := range targets {
		name, checksum, err := build(version, target, out)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		log.Print(filepath.Join(out, name))
		checksums = fmt.Appendf(checksums, "%x  %s\n", checksum, name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), checksums, 0o644)
}

func build(version, target, out string) (name string, checksum []byte, err error) {
	system, architecture, ok := strings.Cut(target, "/")
	if !ok {
		return "", nil, errors.New("write a target as OS/ARCH")
	}
	stage, err := os.MkdirTemp("", "dist-")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	name = strings.Join([]string{program, version, system, architecture}, "_")
	folder := filepath.Join(stage, name)
	if err := copyDocuments(folder, system); err != nil {
		return "", nil, err
	}
	compile := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", folder, "./cmd/"+program)
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}
	extension, pack := ".tar.gz", packTar
	if system == "windows" {
		extension, pack = ".zip", packZip
	}
	archive, err := os.Create(filepath.Join(out, name+extension))
	if err != nil {
		return "", nil, err
	}
	hash := sha256.New()
	err = errors.Join(pack(io.MultiWriter(archive, hash), os.DirFS(stage)), archive.Close())
	return name + extension, hash.Sum(nil), err
}

func copyDocuments(folder, system string) error {
	if err := os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	files, _ := filepath.Glob("LICEN[CS]E*") // the pattern is valid
	files = append(files, "README.md", "CHANGELOG.md")
	if system == "linux" {
		files = append(files, filepath.Join("deploy", program+".service"))
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, filepath.Base(file)), content, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// packTar does not use AddFS, which would make the builder's user the owner of what root unpacks.
func packTar(out io.Writer, files fs.FS) error {
	zipped := gzip.NewWriter(out)
	archive := tar.NewWriter(zipped)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		header := &tar.Header{Name: path, Mode: 0o644, Size: info.Size(), ModTime: info.ModTime()}
		if entry.Name() == program {
			header.Mode = 0o755
		}
		content, err := fs.ReadFile(files, path)
		if err = errors.Join(err, archive.WriteHeader(header)); err == nil {
			_, err = archive.Write(content)
		}
		return err
	})
	return errors.Join(err, archive.Close(), zipped.Close())
}

func packZip(out io.Writer, files fs.FS) error {
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(files), archive.Close())
}
