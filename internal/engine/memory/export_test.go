package memory

// DropBallast undoes that part of Tune.
func DropBallast() { ballast = nil }
