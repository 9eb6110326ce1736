// Package access holds the tests of signing in, credentials and OAuth, run against the real binary.
package access
