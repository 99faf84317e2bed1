// What the TypeScript compiler makes of a studio's module.
function InitModule(ctx, logger, nk, initializer) {
  initializer.registerRpc("own_rpc", ownRpc);
  initializer.registerAfterAddFriends(afterAddFriends);
  initializer.registerRtBefore("MatchDataSend", beforeData);
  initializer.registerMatchmakerMatched(matched);
  initializer.registerShutdown(shutdown);
  initializer.registerBeforeBlockFriends(beforeBlock);
  initializer.registerAfterBlockFriends(afterBlock);
}

function ownRpc() { return "{}"; }
function afterAddFriends(ctx, logger) { logger.info("own hook: AddFriends"); }
function beforeData(ctx, logger, nk, envelope) { logger.info("own hook: MatchDataSend"); return envelope; }
function matched(ctx, logger) { logger.info("own hook: MatchmakerMatched"); }
function shutdown(ctx, logger) { logger.info("own hook: Shutdown"); }
function beforeBlock(ctx, logger, nk, request) { return request; }
function afterBlock(ctx, logger, nk) { nk.event("plaza_refresh_friends", { user_id: ctx.userId }); }
