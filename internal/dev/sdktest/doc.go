// Package sdktest has only tests: it installs each SDK into a new project, as its guide says, and runs
// it against a live server.
package sdktest
