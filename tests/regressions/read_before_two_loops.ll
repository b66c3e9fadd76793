; What a nest reads before two inner loops must not be read again between them, once they have stored to it.
;
;   void f(i32 *restrict a, const i32 *b, i64 n, i64 m, i64 p) {
;       for (i64 i = 0; i < n; i++) {
;           i32 first = a[i];
;           for (i64 j = 0; j < m; j++)
;               for (i64 k = 0; k < p; k++) a[k * n + i] = a[k * n + i] * 3 + first * b[k] + j;
;       }
;   }
;
; call: i32[3n+3] i32[3] n+1 2 3
define void @f(ptr noalias %a, ptr %b, i64 %n, i64 %m, i64 %p) {
entry:
  br label %columns
columns:
  %i = phi i64 [ 0, %entry ], [ %i.next, %columns.latch ]
  %top = getelementptr inbounds i32, ptr %a, i64 %i
  %first = load i32, ptr %top
  br label %rounds
rounds:
  %j = phi i64 [ 0, %columns ], [ %j.next, %rounds.latch ]
  %round = trunc i64 %j to i32
  br label %rows
rows:
  %k = phi i64 [ 0, %rounds ], [ %k.next, %rows ]
  %row = mul nsw i64 %k, %n
  %at = getelementptr inbounds i32, ptr %top, i64 %row
  %from = getelementptr inbounds i32, ptr %b, i64 %k
  %old = load i32, ptr %at
  %weight = load i32, ptr %from
  %scaled = mul i32 %old, 3
  %term = mul i32 %first, %weight
  %sum = add i32 %scaled, %term
  %new = add i32 %sum, %round
  store i32 %new, ptr %at
  %k.next = add nuw nsw i64 %k, 1
  %k.again = icmp ne i64 %k.next, %p
  br i1 %k.again, label %rows, label %rounds.latch
rounds.latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.again = icmp ne i64 %j.next, %m
  br i1 %j.again, label %rounds, label %columns.latch
columns.latch:
  %i.next = add nuw nsw i64 %i, 1
  %i.again = icmp ne i64 %i.next, %n
  br i1 %i.again, label %columns, label %done
done:
  ret void
}
