package store

import (
	"cmp"
	"strconv"

	"gorm.io/gorm/clause"
)

type setting struct {
	Name  string `gorm:"primaryKey"`
	Value string
}

// Setting reads a value that the whole installation shares, or gives "" when it has none.
func (c *Conn) Setting(name string) (string, error) {
	found := setting{Name: name}
	err := c.ORM().Find(&found).Error
	return found.Value, err
}

// SetSetting stores one.
func (c *Conn) SetSetting(name, value string) error {
	return c.ORM().Clauses(clause.OnConflict{UpdateAll: true}).Create(&setting{name, value}).Error
}

// The version floor is above every version that a record had in data which a restore replaced. It is 0 until then.
const versionFloorSetting = "version_floor"

// VersionFloor is where a deleted record's versions go on from when it comes back, unless its own last one is higher.
func (c *Conn) VersionFloor() (int64, error) {
	floor, err := c.Setting(versionFloorSetting)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(cmp.Or(floor, "0"), 10, 64)
}

// SetVersionFloor stores the version floor.
func (c *Conn) SetVersionFloor(floor int64) error {
	return c.SetSetting(versionFloorSetting, strconv.FormatInt(floor, 10))
}
