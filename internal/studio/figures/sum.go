package figures

import (
	"math"
	"math/bits"
)

// exactSum has 128 bits, so that it never wraps round, whatever the order of its terms.
type exactSum struct {
	high int64
	low  uint64
}

func (s *exactSum) add(value int64) { s.addSum(exactSum{value >> 63, uint64(value)}) }

func (s *exactSum) addSum(other exactSum) {
	var carry uint64
	s.low, carry = bits.Add64(s.low, other.low, 0)
	s.high += other.high + int64(carry)
}

func (s exactSum) negated() exactSum {
	negated := exactSum{^s.high, ^s.low}
	negated.add(1)
	return negated
}

func (s exactSum) fits() bool { return s.high == int64(s.low)>>63 }

func (s exactSum) float() float64 {
	if s.fits() {
		return float64(int64(s.low))
	}
	return float64(s.high)*0x1p64 + float64(s.low)
}

// wholeUnits rounds, and stops at what can be held.
func wholeUnits(value float64) int64 {
	const most = 0x1p63 - 1024
	if math.Abs(value) < most { // math.Round, without its cost for every converted figure
		whole := int64(value)
		return whole + int64(2*(value-float64(whole)))
	}
	return int64(max(-most, min(most, value)))
}

func round(value float64, places int) float64 {
	scale := math.Pow10(places)
	return math.Round(value*scale)/scale + 0 // adding 0 turns -0 into 0
}
