; A store of the value from the iteration before stays a vector beside work that goes lane by lane.
;
;   void f(i32 *restrict before, i32 *restrict out, const i32 *table, const i32 *in, i64 n) {
;       i32 last = 2;
;       for (i64 i = 0; i < n; i++) { before[i] = last; last = in[i]; out[i] = opaque(table[last & 7]); }
;   }
;
; call: i32[n] i32[n] i32[8] i32[n] n
define void @f(ptr noalias %before, ptr noalias %out, ptr %table, ptr %in, i64 %n) {
entry:
  %cmp9 = icmp sgt i64 %n, 0
  br i1 %cmp9, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  ret void
for.body:
  %i.011 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %last.010 = phi i32 [ %0, %for.body ], [ 2, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %before, i64 %i.011
  store i32 %last.010, ptr %arrayidx
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %in, i64 %i.011
  %0 = load i32, ptr %arrayidx1
  %and = and i32 %0, 7
  %idxprom = zext nneg i32 %and to i64
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %table, i64 %idxprom
  %1 = load i32, ptr %arrayidx2
  %call = call i32 @opaque(i32 %1)
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %out, i64 %i.011
  store i32 %call, ptr %arrayidx3
  %inc = add nuw nsw i64 %i.011, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
