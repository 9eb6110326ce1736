package members

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// family is the scope that guards members, credentials and their history.
const family = "membership"

// Journal stores the account changes that are made outside an operation: by a command, a page or an OAuth client.
func Journal(engine *operation.Engine) func(*store.Conn, *access.Principal, []account.Change) error {
	return func(c *store.Conn, actor *access.Principal, changes []account.Change) error {
		origin := operation.Origin{Caller: actor, Via: operation.ViaConsole, Operation: changes[0].Action + "_" + changes[0].Kind}
		switch kind, _, _ := strings.Cut(actor.Credential, ":"); kind {
		case "local":
			origin.Via = operation.ViaCLI
		case "oauth", "key":
			origin.Via = operation.ViaREST
		}
		_, err := engine.Within(context.Background(), c, origin, func(tx *operation.Tx) error { return note(tx, changes) })
		return err
	}
}

func note(tx *operation.Tx, changes []account.Change) (err error) {
	for _, change := range changes {
		entry := history.Entry{Kind: change.Kind, Family: family, RecordID: change.ID, Title: change.Title, Action: change.Action}
		if entry.Old, err = encode(change.Old); err != nil {
			return err
		}
		if entry.New, err = encode(change.New); err != nil {
			return err
		}
		if err := tx.Note(entry); err != nil {
			return err
		}
	}
	return nil
}

func encode(values map[string]any) (string, error) {
	if values == nil {
		return "", nil
	}
	encoded, err := json.Marshal(values)
	return string(encoded), err
}
