UPDATE "wares" SET "condition" = '...' WHERE "condition" = 'used';
