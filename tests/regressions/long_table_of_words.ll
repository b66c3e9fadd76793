; A table of 64 words has 512 bytes, more than a byte can number.
;
; call: i64[n] i64[n]=0..40 n
@table = constant [64 x i64] [i64 1, i64 4294967298, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9, i64 10, i64 11, i64 12, i64 13, i64 14, i64 15, i64 16,
  i64 -1, i64 -2, i64 -3, i64 -4, i64 -5, i64 -6, i64 -7, i64 -8, i64 -9, i64 -10, i64 -11, i64 -12, i64 -13, i64 -14, i64 -15, i64 -16,
  i64 101, i64 102, i64 103, i64 104, i64 105, i64 106, i64 107, i64 108, i64 109, i64 110, i64 111, i64 112, i64 113, i64 114, i64 115, i64 116,
  i64 201, i64 202, i64 203, i64 204, i64 205, i64 206, i64 207, i64 208, i64 209, i64 210, i64 211, i64 212, i64 213, i64 214, i64 215, i64 216]

define void @f(ptr noalias %out, ptr noalias %keys, i64 %n) {
entry:
  %is_empty = icmp eq i64 %n, 0
  br i1 %is_empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i64, ptr %keys, i64 %i
  %key = load i64, ptr %from
  %index = and i64 %key, 63
  %place = getelementptr inbounds i64, ptr @table, i64 %index
  %found = load i64, ptr %place
  %to = getelementptr inbounds i64, ptr %out, i64 %i
  store i64 %found, ptr %to
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
