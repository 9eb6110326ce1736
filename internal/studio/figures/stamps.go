package figures

import (
	"math/rand/v2"

	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// ratesShard stands for the rollups of rates.
const ratesShard = -1

// stamps tell which shards have changed, which history does not: a batch has one entry for all its subjects.
// They are random, so that no restore or undone write can make one stand for two contents.
type stamps map[int64]int64

func stampShard(tx *operation.Tx, shard int64) error {
	const upsert = "INSERT INTO rollup_stamps (workspace_id, shard, stamp) VALUES (?, ?, ?) ON CONFLICT (workspace_id, shard) DO UPDATE SET stamp = excluded.stamp"
	_, err := tx.SQL().Exec(upsert, tx.WorkspaceID(), shard, rand.Int64()) //nolint:gosec // it is no secret
	return err
}

// StampAll follows a restore, which has replaced the rollups of every shard.
func StampAll(c *store.Conn) error {
	if _, err := c.Exec("DELETE FROM rollup_stamps"); err != nil {
		return err
	}
	const stamp = `INSERT INTO rollup_stamps (workspace_id, shard, stamp) SELECT workspace_id, shard, CAST(? AS BIGINT)
		FROM (SELECT workspace_id, shard FROM metric_spans UNION SELECT id, CAST(? AS BIGINT) FROM workspaces) shards`
	_, err := c.Exec(stamp, rand.Int64(), int64(ratesShard)) //nolint:gosec // it is no secret
	return err
}

func readStamps(tx *operation.Tx) (stamps, error) {
	all := stamps{}
	return all, tx.SQL().Each("SELECT shard, stamp FROM rollup_stamps WHERE workspace_id = ?", []any{tx.WorkspaceID()}, func(rows *store.Rows) error {
		var shard, stamp int64
		err := rows.Scan(&shard, &stamp)
		all[shard] = stamp
		return err
	})
}
