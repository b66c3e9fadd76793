; A checked product of i128 gets a short way, on which nothing can overflow.
; golden: short-ways.diff thread-short-ways.diff

define i128 @f(i128 %a, i128 %b) {
entry:
  %pair = call { i128, i1 } @llvm.smul.with.overflow.i128(i128 %a, i128 %b)
  %product = extractvalue { i128, i1 } %pair, 0
  %overflows = extractvalue { i128, i1 } %pair, 1
  br i1 %overflows, label %fail, label %done
fail:
  call void @overflow()
  unreachable
done:
  ret i128 %product
}

declare void @overflow()
