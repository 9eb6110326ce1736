package record

import "github.com/project-apps/project-apps/internal/engine/naming"

// Map converts each item. A nil list, which means "not loaded", stays nil.
func Map[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// OrZero reads an optional value.
func OrZero[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}

// NeverNil makes an empty list encode as [] instead of null.
func NeverNil[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// Camel respells the field names in camelCase.
func (v Values) Camel() Values {
	if v == nil {
		return nil
	}
	respelled := make(Values, len(v))
	for name, value := range v {
		respelled[naming.Camel(name)] = value
	}
	return respelled
}
