module github.com/heedbot/heedbot/storage/dataset/internal/language/generate

go 1.26.0

require (
	github.com/heedbot/heedbot v0.0.0
	golang.org/x/text v0.44.0
	google.golang.org/protobuf v1.36.12
)

replace github.com/heedbot/heedbot => ../../../../..
