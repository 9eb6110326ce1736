package demo

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
)

// drawBanner makes the sample's one picture: a week of rising bars.
func drawBanner() ([]byte, error) {
	const width, height, margin, step, barWidth = 480, 160, 24, 64, 48
	picture := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{
		color.RGBA{R: 0xe8, G: 0xef, B: 0xfd, A: 0xff}, color.RGBA{R: 0x2f, G: 0x6f, B: 0xed, A: 0xff},
	})
	for day, barHeight := range []int{28, 40, 36, 60, 76, 88, 112} {
		for y := range barHeight {
			for x := range barWidth {
				picture.SetColorIndex(margin+day*step+x, height-margin-y, 1)
			}
		}
	}
	var encoded bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
	return encoded.Bytes(), err
}
