# Loaded through RUBYOPT into each Ruby of the test command. It requires nothing: Bundler has yet to choose the versions.
module KeepgreenMinitest
  FOLDER = ENV['KEEPGREEN_MINITEST']
  END_REQUEST = ENV.fetch('KEEPGREEN_END', '')

  def self.attribute(text)
    printable(text).encode(xml: :attr)
  end

  def self.printable(text)
    text.to_s.dup.force_encoding('UTF-8').scrub.delete("\x00-\x08\x0b-\x1f")
  end

  def self.outcome_of(result)
    return '<skipped/>' if result.skipped?
    return '' if result.passed?

    failure = result.failure
    raised = failure.is_a?(Minitest::UnexpectedError)
    message = raised ? "#{failure.error.class}: #{failure.error.message[/.*/]}" : failure.message
    "<failure message=#{attribute(message)}>#{printable(Array(failure.backtrace).join("\n")).encode(xml: :text)}</failure>"
  end

  def self.element_of(result)
    file, line = result.source_location
    fields = { classname: result.klass, name: result.name.sub(/\Atest_\d{4}_/, ''), file: file, line: line, time: result.time }
    "<testcase #{fields.map { |name, value| "#{name}=#{attribute(value)}" }.join(' ')}>#{outcome_of(result)}</testcase>"
  end

  # What is added to minitest's own reporter.
  module Reporting
    def record(result)
      (@keepgreen_elements ||= []) << KeepgreenMinitest.element_of(result)
      super
      # minitest then reports, and runs its after_run hooks.
      raise Interrupt if File.exist?(END_REQUEST)
    end

    def report
      File.write(File.join(FOLDER, "#{Process.pid}.xml"), "<testsuite>#{Array(@keepgreen_elements).join}</testsuite>")
      super
    end
  end

  if FOLDER
    # Ruby does not load a file that it believes to have loaded.
    $LOADED_FEATURES.concat(File.read(File.join(FOLDER, 'skipped'), encoding: 'UTF-8').split("\n"))
    name_of = Module.instance_method(:name)
    TracePoint.trace(:end) do |point|
      next unless name_of.bind(point.self).call == 'Minitest::CompositeReporter'

      point.self.prepend(Reporting)
      File.write(File.join(FOLDER, 'loaded'), '')
      # What the tests start in turn is not part of the suite.
      ENV.delete('KEEPGREEN_MINITEST')
      point.disable
    end
  end
end
