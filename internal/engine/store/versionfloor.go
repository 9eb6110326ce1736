package store

import "strconv"

// The version floor is above every version that a record had in data which a restore replaced. It is 0 until then.
const versionFloorSetting = "version_floor"

// VersionFloor is where a deleted record's versions go on from when it comes back, unless its own last one is higher.
func (c *Conn) VersionFloor() (floor int64, err error) {
	err = c.Row("SELECT coalesce(max(CAST(value AS BIGINT)), 0) FROM settings WHERE name = ?", versionFloorSetting).Scan(&floor)
	return floor, err
}

// SetVersionFloor stores the version floor.
func (c *Conn) SetVersionFloor(floor int64) error {
	_, err := c.Exec("INSERT INTO settings (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
		versionFloorSetting, strconv.FormatInt(floor, 10))
	return err
}
