// Package maintain tests the project as its maintainer meets it: the spec is the one place to edit.
package maintain
