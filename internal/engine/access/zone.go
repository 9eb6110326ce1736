package access

import (
	"sync"
	"time"
	_ "time/tzdata" // a workspace's zone must work on a machine without a zone database
)

var zones sync.Map

// Zone is the workspace's time zone.
func (w Workspace) Zone() *time.Location {
	cached, _ := zones.Load(w.Timezone)
	if zone, ok := cached.(*time.Location); ok {
		return zone
	}
	zone, err := time.LoadLocation(w.Timezone)
	if err != nil {
		panic(err) // a zone is checked when it is set, against the database that is built in
	}
	zones.Store(w.Timezone, zone)
	return zone
}
