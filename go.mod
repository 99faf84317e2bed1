module github.com/nakama-plaza/plaza

go 1.26.5

require google.golang.org/protobuf v1.36.11

require github.com/heroiclabs/nakama-common v1.47.0
