# Build with: docker build --build-context plaza=../plaza -t guess .
FROM heroiclabs/nakama:3.40.0 AS nakama

FROM heroiclabs/nakama-pluginbuilder:3.40.0 AS build
COPY --from=plaza . /plaza
COPY --from=nakama /nakama/nakama /out/nakama
WORKDIR /game
COPY . .
RUN go mod edit -replace=github.com/nakama-plaza/plaza=/plaza
RUN go build -trimpath -buildmode=plugin -o /out/guess.so .
RUN go run github.com/nakama-plaza/plaza/module/check -server /out/nakama /out/guess.so

FROM nakama
COPY --from=build /out/guess.so /nakama/data/modules/guess.so
COPY --from=plaza local.yml /nakama/data/local.yml
